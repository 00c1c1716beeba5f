#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/contexts/byte_model.h"
#include "engine/prediction/ranker.h"
#include "engine/prediction/recall.h"

namespace catena {

// Finds the categories that join two texts best, by the byte counts. It follows the likeliest
// continuations of the left text and the most promising of the recalled categories. All advance
// a byte at a time together, which shares their prefixes and overlaps their cache misses.
class GapSearch {
 public:
  explicit GapSearch(const Records& records) : records_(records) {}

  // Adds the best `count` or more to `fillers`, as far as it finds them. `whole_words` compete too,
  // and must outlive the result.
  void run(std::string_view left, std::string_view right, std::span<const Recall::Scored> recalled,
           std::span<const std::string_view> whole_words, size_t count,
           std::vector<Filler>& fillers);

  // The usual search finds so many. Asking for more widens it, and takes longer.
  static constexpr size_t kFillers = 12;
  // The most whole words that run() takes.
  static constexpr size_t kMaxWords = 40;

 private:
  // A text to follow however unlikely it is after the left text.
  struct Seed {
    std::string_view text;
    float promise;
    bool is_word;
  };
  struct Step {
    double probability;
    uint64_t seeds;  // a bit for each seed that begins this way
    uint32_t parent;
    uint8_t byte;
  };
  struct Path : Step {
    Context context;  // looked up only if the path goes on
  };
  struct Finalist {
    uint32_t path;
    uint32_t bytes;
    bool is_word;
    float length_share;
    double prior;  // of its length and its text
    double right_fit;
    Context context;  // as it goes through the right text
    double odds() const { return prior * right_fit; }
  };

  void choose_seeds(const ByteModel& model, std::span<const Recall::Scored> recalled,
                    std::span<const std::string_view> whole_words);
  void propose(const ByteModel& model, uint32_t path, size_t length, bool freely);
  void take_steps(const ByteModel& model, uint32_t length);
  void fit_right(const ByteModel& model, std::string_view right);
  void collect(std::span<const Recall::Scored> recalled, std::vector<Filler>& fillers);

  const Records& records_;
  std::vector<Seed> seeds_;
  std::vector<Path> paths_;  // the first used_ of them; it never shrinks
  uint32_t used_ = 0;
  std::vector<Step> steps_;
  std::vector<Finalist> finalists_;
  size_t width_ = 1;  // how many times wider than usual the search is
  std::string text_;
  ByteModel::Forecast forecast_;
};

}  // namespace catena
