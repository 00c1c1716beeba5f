#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/learning/update_rule.h"
#include "engine/model/settings.h"

namespace catena::test {

// The paper's learner in standard containers, scoring every candidate of every episode. It is the
// oracle for the real one, with which it shares only the fixed-point arithmetic of UpdateRule, and
// the baseline of the benchmarks. It composes by BOUND, by FRAC, or not at all.
class PlainLearner {
 public:
  struct Edge {
    uint32_t target;
    uint32_t weight;
    bool operator==(const Edge&) const = default;
  };
  struct Group {
    std::vector<Edge> edges;  // heaviest first
    uint32_t rating = kRatingOne;
  };
  struct Category {
    std::string text;
    uint32_t characters = 0;
    uint64_t created = 0;
    uint64_t last_seen = 0;
    uint64_t frequency = 0;
    std::vector<Group> groups;
  };

  explicit PlainLearner(Settings settings);

  void learn(std::string_view document, bool composing);

  std::vector<Category> categories;  // by id; the first is none
  std::vector<bool> matched;         // by episode

 private:
  uint32_t add(std::string_view text, uint32_t characters, uint64_t clock);
  std::vector<uint32_t> segment(std::string_view document, bool composing);
  void play(const std::vector<Group*>& active, uint32_t target);
  void reinforce(Group& group, uint32_t target, uint64_t chance) const;

  Settings settings_;
  UpdateRule rule_;
  std::unordered_map<std::string, uint32_t> ids_;
  size_t longest_ = 0;
  std::vector<int32_t> scores_;
};

}  // namespace catena::test
