#pragma once

#include <functional>
#include <string>

#include "engine/concepts/pattern_learner.h"

namespace catena {

// Cuts a log into lines and learns their patterns. It passes on a sample of them, for the rest of
// the model to learn: a log repeats itself, and predicting costs ten times as much as patterns.
class LogLearner {
 public:
  // Gets a line of the sample, with its line feed if it had one.
  using Sample = std::function<void(std::string_view)>;

  // `unfinished` holds the start of a line between calls. Both arguments must outlive this.
  LogLearner(PatternTable& table, std::string& unfinished)
      : table_(table), unfinished_(unfinished), learner_(table) {}

  void read(std::string_view piece, const Sample& sample);
  void end_document(const Sample& sample);

 private:
  void learn(std::string_view line, const Sample& sample);

  PatternTable& table_;
  std::string& unfinished_;
  PatternLearner learner_;
  LogLine line_;
};

}  // namespace catena
