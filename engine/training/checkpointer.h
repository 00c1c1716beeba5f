#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "engine/training/resume/resumer.h"

namespace catena {

// Takes the checkpoints of one run, and knows how much of the run they hold.
class Checkpointer {
 public:
  // With no `interval` in seconds, checkpoints come every minute, or less often if they would take
  // over 5% of the time.
  Checkpointer(MutableModel& model, Resumer& resumer, std::optional<double> interval)
      : model_(model), resumer_(resumer), interval_(interval) {}

  // Runs `learn`, which changes the model. If it throws, the model may be half changed, and is
  // never saved again.
  template <class Learn>
  void change(Learn learn) {
    is_whole_ = false;
    learn();
    is_whole_ = has_unsaved_ = true;
  }
  // The run has learned `document` as far as the resumer has read.
  void note_place(uint32_t pass, const Document& document);

  void save();
  void save_changes() {
    if (has_unsaved_ && is_whole_) save();
  }
  void save_if_due();

  double seconds() const { return seconds_; }  // that the checkpoints have taken
  // A sentence on how much of this run the last checkpoint holds.
  std::string holdings() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  struct Place {
    uint32_t pass = 0;  // 0 for none
    std::string file;
    bool piped = false;
    uint64_t bytes_of_file = 0;
  };

  MutableModel& model_;
  Resumer& resumer_;
  std::optional<double> interval_;
  bool is_whole_ = true;
  bool has_unsaved_ = false;
  Place learned_;
  Place saved_;
  Clock::time_point last_save_ = Clock::now();
  Clock::time_point last_asked_ = last_save_;  // whether another process waits for the model
  Seconds last_took_{};
  double seconds_ = 0;
};

}  // namespace catena
