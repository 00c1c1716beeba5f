#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/learning/learner.h"
#include "engine/training/corpus.h"
#include "engine/training/memory_watch.h"
#include "engine/training/month_scorer.h"
#include "engine/training/resume/resumer.h"

namespace catena {

// One run of training. Unlike settings, none of this is stored with the model.
struct TrainingPlan {
  std::vector<std::string> inputs;
  Feed feed;  // in place of inputs
  InputOptions reading;
  uint32_t passes = 1;
  bool compose_every_pass = false;
  uint32_t threads = 1;  // learning uses two at most, and tests use all
  std::vector<std::string> test_inputs;
  std::string test_months;  // of the test inputs; all if empty
  uint64_t test_every = 0;  // in episodes; 0 for intervals that grow with the clock
  // In seconds. If absent, a minute, or longer if checkpoints would take over 5% of the time.
  std::optional<double> checkpoint_every;
};

// Feeds a model its passes over the inputs, keeps its history, and takes its checkpoints.
class Trainer : private Pupil, private Learner::Observer {
 public:
  // Throws if an input is missing.
  Trainer(MutableModel& model, TrainingPlan plan);

  // Returns false if `should_stop` ended it early, at a checkpoint. What it throws says what the
  // model on disk holds.
  bool run();

  // Has the first pass score each month before learning it. `path` is the model's own.
  MonthScorer& score_months(const std::filesystem::path& path);

  // The model as it is now.
  HistoryPoint status() const;
  double checkpoint_seconds() const { return checkpoint_seconds_; }  // of this run, in all
  // A sentence on how much of this run the last checkpoint holds.
  std::string holdings() const;

  // All optional. The progress is that of all passes together.
  std::function<void(const InputProgress&)> on_progress;
  std::function<void(const HistoryPoint&)> on_test;
  std::function<void(uint32_t pass, const PassReport&)> on_pass;
  std::function<void()> on_recycle;
  std::function<bool()> should_stop;

 private:
  using Time = std::chrono::steady_clock;

  // The end of what this run has learned.
  struct Place {
    uint32_t pass = 0;
    std::string file;
    bool piped = false;
    uint64_t bytes_of_file = 0;
    uint64_t bytes = 0;
  };

  void begin_document(const Document& document) override;
  void text(std::string_view piece) override;
  void end_document() override;
  void end_interrupted_document(uint32_t pass) override { end_document_of(pass); }
  void tick(const InputProgress& progress) override;

  void run_passes();
  void end_document_of(uint32_t pass);
  void teach(uint32_t pass, const std::function<void(const LearningMode&)>& lesson);
  void checkpoint();
  void checkpoint_if_due();
  void stop_if_asked() const;
  [[noreturn]] void fail(std::string_view cause, bool worth_saving);

  void on_shrink() override;
  void on_interval(uint64_t clock) override;
  HistoryPoint measure(bool with_test);

  MutableModel& model_;
  TrainingPlan plan_;
  Corpus corpus_;
  std::optional<Corpus> test_corpus_;
  Learner learner_;
  Resumer resumer_;
  std::optional<MonthScorer> months_;
  MemoryWatch memory_;
  uint64_t last_memory_check_ = 0;
  uint32_t pass_ = 1;
  uint64_t earlier_passes_bytes_ = 0;
  uint64_t this_pass_bytes_ = 0;

  Document document_;
  Place learned_;
  Place saved_;
  bool unsaved_ = false;
  bool unsaved_from_pipe_ = false;
  bool whole_ = true;  // no change to the model was left halfway
  Time::time_point last_checkpoint_ = Time::now();
  Time::duration checkpoint_took_{};
  double checkpoint_seconds_ = 0;
};

}  // namespace catena
