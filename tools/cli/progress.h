#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "engine/input/text_input.h"

namespace catena {

// Rate, share done and time left on standard error: a bar on a terminal, rare lines otherwise.
class Progress {
 public:
  explicit Progress(bool quiet);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Cheap to call often: `detail` runs only when something is drawn.
  void update(const InputProgress& progress, const std::function<std::string()>& detail = {});
  // Takes the bar off the screen, so that something else can be printed.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool quiet_;
  bool terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

}  // namespace catena
