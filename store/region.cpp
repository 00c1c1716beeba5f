#include "store/region.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace catena {
namespace {

constexpr size_t kReserved = size_t{1} << 36;
constexpr size_t kLead = size_t{1} << 21;

}  // namespace

Region::Region() {
  void* start = mmap(nullptr, kReserved, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  base_ = static_cast<std::byte*>(start) + kLead;
  madvise(base_, kReserved - kLead, MADV_HUGEPAGE);
}

Region::~Region() { munmap(base_ - kLead, kReserved); }

void Region::resize(uint64_t size) {
  if (size < size_) std::memset(base_ + size, 0, size_ - size);
  size_ = size;
}

}  // namespace catena
