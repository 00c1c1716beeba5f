#pragma once

#include <cstdint>
#include <vector>

#include "engine/tasks/examples/examples.h"

namespace catena::tasks {

// How often each true class was taken for each class.
class Confusion {
 public:
  explicit Confusion(Classes classes) : classes_(std::move(classes)) {}

  // A true label that is new becomes a class.
  void add(std::string_view truth, uint32_t predicted);

  const Classes& classes() const { return classes_; }
  uint64_t count(size_t truth, size_t predicted) const;
  uint64_t rows() const;
  uint64_t rows_of(size_t truth) const;

  // Each is 0 where it would divide by 0.
  double precision(size_t label) const;
  double recall(size_t label) const;
  double f1(size_t label) const;
  double accuracy() const;
  // The mean recall of the classes that have rows.
  double balanced_accuracy() const;
  // The mean F1 of the classes that have rows or were predicted.
  double macro_f1() const;

 private:
  uint64_t predictions_of(size_t label) const;

  Classes classes_;
  std::vector<std::vector<uint64_t>> counts_;  // no larger than needed
};

}  // namespace catena::tasks
