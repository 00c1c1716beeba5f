#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

namespace catena::tasks {

// Zeroed, aligned floats. Many take memory only once written, and then in huge pages.
class FloatPages {
 public:
  FloatPages() = default;
  explicit FloatPages(size_t count) {
    const size_t bytes = std::max<size_t>(count, 1) * sizeof(float);
    if (bytes <= kMostFromHeap) {
      pages_ = {new (kAlignment) float[bytes / sizeof(float)](), Release{bytes}};
      return;
    }
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, bytes, MADV_HUGEPAGE);
    pages_ = {static_cast<float*>(start), Release{bytes}};
  }

  float* data() const { return pages_.get(); }

 private:
  // Cross-validation solves thousands of small problems, for which the heap has pages ready.
  static constexpr size_t kMostFromHeap = 4 << 20;
  static constexpr std::align_val_t kAlignment{64};

  struct Release {
    size_t bytes;
    void operator()(float* start) const {
      if (bytes <= kMostFromHeap) {
        operator delete[](start, kAlignment);
      } else {
        munmap(start, bytes);
      }
    }
  };
  std::unique_ptr<float, Release> pages_{nullptr, Release{0}};
};

}  // namespace catena::tasks
