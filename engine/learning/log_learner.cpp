#include "engine/learning/log_learner.h"

namespace catena {
namespace {

// The sample has all of a model's first lines and of each pattern's first, and then one in so many.
constexpr uint64_t kFirstLines = 10'000;
constexpr uint64_t kFirstLinesOfPattern = 16;
constexpr uint64_t kSampleInterval = 128;

// What lies beyond is one value, whatever it is.
constexpr size_t kKeptBytes = 2 * kMaxLogLineBytes;

}  // namespace

void LogLearner::read(std::string_view piece, const Sample& sample) {
  while (!piece.empty()) {
    const size_t end = piece.find('\n');
    if (end < kKeptBytes && unfinished_.empty()) {
      learn(piece.substr(0, end + 1), sample);
    } else {
      const size_t room = kKeptBytes - std::min(kKeptBytes, unfinished_.size());
      unfinished_ += piece.substr(0, std::min(end, room));
      if (end == piece.npos) return;
      unfinished_ += '\n';
      end_document(sample);
    }
    piece.remove_prefix(end + 1);
  }
}

void LogLearner::end_document(const Sample& sample) {
  if (!unfinished_.empty()) learn(unfinished_, sample);
  unfinished_.clear();
}

void LogLearner::learn(std::string_view line, const Sample& sample) {
  line_.assign(line);
  const uint64_t count = table_[learner_.learn(line_)].counts.lines;
  if (table_.totals().lines <= kFirstLines || count <= kFirstLinesOfPattern ||
      count % kSampleInterval == 0)
    sample(line);
}

}  // namespace catena
