#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "engine/evaluation/tally.h"
#include "engine/input/text_input.h"

namespace catena {

// An evaluation's tally for each file or month.
class Breakdown {
 public:
  enum class By { kFile, kMonth };

  struct Group {
    std::string name;
    Tally tally;
  };

  explicit Breakdown(By by) : by_(by) {}

  By by() const { return by_; }
  // By month, a document that has none is left out.
  void add(const Document& document, const Tally& tally);
  // Months in the order of time, files in the order read.
  std::vector<Group> groups() const;

 private:
  By by_;
  std::vector<Group> groups_;
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace catena
