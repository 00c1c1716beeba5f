#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

namespace catena::tasks {

// Zeroed floats that take memory only once written, and then in huge pages.
class FloatPages {
 public:
  FloatPages() = default;
  explicit FloatPages(size_t count) {
    const size_t bytes = std::max<size_t>(count, 1) * sizeof(float);
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, bytes, MADV_HUGEPAGE);
    pages_ = {static_cast<float*>(start), Unmap{bytes}};
  }

  float* data() const { return pages_.get(); }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(float* start) const { munmap(start, bytes); }
  };
  std::unique_ptr<float, Unmap> pages_{nullptr, Unmap{0}};
};

}  // namespace catena::tasks
