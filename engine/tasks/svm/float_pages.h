#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "store/files/mapping.h"

namespace catena::tasks {

// An array of zeroed floats, aligned for vector loads. A large one lies in huge pages, which take
// memory only once written.
class FloatPages {
 public:
  FloatPages() = default;
  explicit FloatPages(size_t count) {
    if (count <= kMostFromHeap) {
      heap_.reset(new (kAlignment) float[count]());
      return;
    }
    pages_ = std::make_unique<Pages>();
    pages_->grow(count * sizeof(float));
  }

  // Null after the default constructor alone.
  float* data() const { return pages_ ? reinterpret_cast<float*>(pages_->data()) : heap_.get(); }

 private:
  // Cross-validation solves thousands of small problems, for which the heap has pages ready.
  static constexpr size_t kMostFromHeap = 1 << 20;
  static constexpr std::align_val_t kAlignment{64};

  struct Free {
    void operator()(float* start) const { operator delete[](start, kAlignment); }
  };
  std::unique_ptr<float, Free> heap_;
  std::unique_ptr<Pages> pages_;
};

}  // namespace catena::tasks
