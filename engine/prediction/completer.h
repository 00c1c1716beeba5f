#pragma once

#include <string>
#include <vector>

#include "engine/contexts/byte_model.h"
#include "engine/model/model.h"
#include "engine/text/words.h"

namespace catena {

struct Completion {
  std::string text;  // to append to the prefix
  std::string word;  // the whole of what it finishes: "Thomas" for "mas" after "Sir Tho"
  double probability;
};

struct CompletionOptions {
  size_t top = 5;
  uint32_t words = 1;  // to finish
  // Only the word being typed, or one that starts at once: nothing that needs a space or sign
  // first.
  bool this_word = false;
  bool favour_recent = true;  // words that the prefix has used
  bool starts_line = true;    // false if the prefix may be the end of a longer text
};

// Throws unless the model has byte counts. `job` is what needs them.
void require_counts(const Model& model, std::string_view job);

// Finds the likeliest ways to go on to the end of a word, within the line. One for each thread.
class Completer {
 public:
  // How much of a prefix can matter.
  static constexpr size_t kMemory = 1024;

  explicit Completer(const Model& model) : model_(model) {}

  // Distinct words, best first. The result lives until the next call.
  const std::vector<Completion>& complete(std::string_view prefix,
                                          const CompletionOptions& options);

 private:
  // A continuation that has been looked into.
  struct Path {
    Context context;  // looked up when the path is expanded
    std::string text;
    double probability = 1;
    uint32_t whole_bytes = 0;  // of `text`, without an unfinished last character
    uint32_t words = 0;        // finished so far
    bool in_word = false;
  };
  // One that has not: a path and one more byte.
  struct Step {
    double probability;
    uint32_t path;
    uint8_t byte;
    bool operator<(const Step& other) const { return probability < other.probability; }
  };

  bool take_character(Path& path);
  void expand(const ByteModel& model, uint32_t index);
  void mix_in_recent_words(const ByteModel& model, std::string_view before);
  void finish(std::string_view text, double probability);

  const Model& model_;
  CompletionOptions options_;
  std::string_view typed_;
  std::vector<Path> paths_;
  std::vector<Step> steps_;  // a heap
  std::vector<Completion> found_;
  double least_ = 0;  // what a path must beat to matter
  ByteModel::Forecast forecast_;
};

}  // namespace catena
