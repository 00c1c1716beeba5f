#include "store/files/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>

#include "store/files/system.h"

namespace catena {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
// Below this, clearing a huge page costs more than the small ones it saves.
constexpr size_t kSmall = size_t{1} << 20;
constexpr int kWritable = PROT_READ | PROT_WRITE;
constexpr int kPrivate = MAP_PRIVATE | MAP_NORESERVE;

size_t page_size() { return sysconf(_SC_PAGESIZE); }
size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

std::byte* map(void* address, size_t length, int protection, int flags, const File* file = nullptr,
               uint64_t offset = 0) {
  void* start = mmap(address, length, protection, flags | (file != nullptr ? 0 : MAP_ANONYMOUS),
                     file != nullptr ? file->descriptor() : -1, offset);
  if (start != MAP_FAILED) return static_cast<std::byte*>(start);
  if (errno == ENOMEM || file == nullptr) throw std::bad_alloc();
  throw_system_error(file->path(), "map", errno);
}

std::byte* map_huge(size_t size) {
  std::byte* const start = map(nullptr, size + kHugePage, kWritable, kPrivate);
  const size_t lead = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (lead > 0) munmap(start, lead);
  munmap(start + lead + size, kHugePage - lead);
  madvise(start + lead, size, MADV_HUGEPAGE);
  return start + lead;
}

}  // namespace

Pages::Pages(size_t size) : size_(round_up(size, page_size())), cuts_{size_} {
  data_ = map(nullptr, size_, kWritable, kPrivate);
}

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, size_);
}

void Pages::grow(size_t size) {
  if (size <= size_) return;
  const bool huge = size >= kSmall;
  size = round_up(size, huge ? kHugePage : page_size());
  cuts_.reserve(cuts_.size() + 1);
  std::byte* const fresh = huge ? map_huge(size) : map(nullptr, size, kWritable, kPrivate);

  if (size_ < kSmall) {
    // One mapping, so that the first huge page can be had.
    if (data_ != nullptr) {
      std::memcpy(fresh, data_, size_);
      munmap(data_, size_);
    }
    cuts_.clear();
    file_end_ = 0;
  }
  size_t begin = 0;
  for (const size_t end : cuts_) {
    if (mremap(data_ + begin, end - begin, end - begin, MREMAP_MAYMOVE | MREMAP_FIXED,
               fresh + begin) == MAP_FAILED) {
      throw_system_error("the model's memory", "move", errno);
    }
    begin = end;
  }
  cuts_.push_back(size);
  data_ = fresh;
  size_ = size;
  huge_ = huge;
}

// Writing zeros would keep the memory, or even fetch a whole huge page.
void Pages::zero_from(size_t begin) {
  const size_t released = size_ < kSmall ? size_ : round_up(begin, page_size());
  if (released < size_) replace_with_zeros(released, size_);
  std::memset(data_ + begin, 0, released - begin);
}

void Pages::map_file(const File& file, size_t length) {
  file_end_ = round_up(length, page_size());
  cut_at(file_end_);
  map(data_, file_end_, kWritable, kPrivate | MAP_FIXED, &file);
  std::memset(data_ + length, 0, file_end_ - length);
}

void Pages::replace_file(const File& file, size_t length) {
  if (file_end_ == 0) return;
  const size_t old_end = file_end_;
  if (length > 0) map_file(file, std::min(length, old_end));
  if (length == 0) file_end_ = 0;
  if (file_end_ < old_end) replace_with_zeros(file_end_, old_end);
}

void Pages::replace_with_zeros(size_t begin, size_t end) {
  cut_at(begin);
  cut_at(end);
  map(data_ + begin, end - begin, kWritable, kPrivate | MAP_FIXED);
  if (huge_) madvise(data_ + begin, end - begin, MADV_HUGEPAGE);
  std::erase_if(cuts_, [&](size_t cut) { return begin < cut && cut < end; });
}

void Pages::cut_at(size_t offset) {
  const auto place = std::ranges::lower_bound(cuts_, offset);
  if (offset > 0 && *place != offset) cuts_.insert(place, offset);
}

FileView::FileView(const File& file, uint64_t offset, size_t size)
    : skipped_(offset % page_size()), length_(skipped_ + size) {
  start_ = map(nullptr, length_, PROT_READ, MAP_SHARED, &file, offset - skipped_);
}

FileView& FileView::operator=(FileView&& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(skipped_, other.skipped_);
  std::swap(length_, other.length_);
  return *this;
}

FileView::~FileView() {
  if (start_ != nullptr) munmap(start_, length_);
}

}  // namespace catena
