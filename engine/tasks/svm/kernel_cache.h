#pragma once

#include <list>
#include <span>
#include <vector>

#include "engine/tasks/svm/kernel.h"

namespace catena::tasks {

// The most recently used rows of the kernel matrix of `rows`, which must outlive it.
class KernelCache {
 public:
  // Holds at least two kernel rows, and otherwise at most `bytes` of them.
  KernelCache(Kernel kernel, const SparseRows& rows, size_t bytes);

  size_t rows() const { return rows_.size(); }
  size_t capacity() const { return capacity_; }
  bool holds(uint32_t row) const { return places_[row] != slots_.end(); }
  // The most rows to load at once. Doing so never drops the row used last.
  size_t batch() const { return batch_; }
  // Computes rows that are not held.
  void load(std::span<const uint32_t> rows);
  // The kernel row of a row that is held.
  const float* use(uint32_t row);

 private:
  struct Slot {
    uint32_t row;
    float* values;
  };

  const SparseRows& rows_;
  KernelRows kernel_;
  size_t capacity_;
  size_t batch_;
  FloatPages values_;
  std::list<Slot> slots_;  // the longest unused first
  std::vector<std::list<Slot>::iterator> places_;
};

}  // namespace catena::tasks
