#pragma once

#include <chrono>

#include "engine/api/text_source.h"

namespace catena {

// Looks in on a job ten times a second at most, since each look takes the GIL. To stop the job,
// `look` throws.
class Watch {
 public:
  explicit Watch(OnProgress look) : look_(std::move(look)) {}

  void operator()(const InputProgress& progress = {}) {
    if (Clock::now() - last_ < std::chrono::milliseconds(100)) return;
    look_(progress);
    last_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  OnProgress look_;
  Clock::time_point last_ = Clock::now();
};

}  // namespace catena
