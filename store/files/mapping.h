#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// Every system call the store makes on memory. Lack of memory throws std::bad_alloc.
namespace catena {

class File;

// Private pages that start as zeros, cost nothing until used, and may begin with a file's bytes.
class Pages {
 public:
  Pages() = default;
  explicit Pages(size_t size);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  // Keeps the contents, and moves them without copying. From a megabyte up, new room is in huge
  // pages. Nothing changes if it throws std::bad_alloc.
  void grow(size_t size);
  // From a megabyte up, this gives the memory back.
  void zero_from(size_t begin);

  // Shows the first `length` bytes of the file, copy-on-write, at the start of fresh pages.
  void map_file(const File& file, size_t length);
  // Lets go of the mapped file, for one whose first `length` bytes equal ours. Zeros follow them.
  void replace_file(const File& file, size_t length);

 private:
  void replace_with_zeros(size_t begin, size_t end);
  void cut_at(size_t offset);

  std::byte* data_ = nullptr;
  size_t size_ = 0;
  size_t file_end_ = 0;
  bool huge_ = false;
  std::vector<size_t> cuts_;  // where the kernel's mappings end: it moves only one at a time
};

// Part of a file, read-only.
class FileView {
 public:
  FileView() = default;
  FileView(const File& file, uint64_t offset, size_t size);
  FileView(FileView&& other) noexcept { *this = static_cast<FileView&&>(other); }
  FileView& operator=(FileView&& other) noexcept;
  ~FileView();

  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(start_ + skipped_);
  }

 private:
  std::byte* start_ = nullptr;
  size_t skipped_ = 0;
  size_t length_ = 0;
};

}  // namespace catena
