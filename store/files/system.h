#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Every system call the store makes on files, apart from LMDB's own. A failure throws Error.
namespace catena {

[[noreturn]] void throw_system_error(std::string_view path, std::string_view action, int code);
[[noreturn]] void throw_exists(std::string_view path);

struct FileId {
  uint64_t device = 0;
  uint64_t inode = 0;
  bool operator==(const FileId&) const = default;
};

class File {
 public:
  enum class Mode {
    kRead,    // a file or a directory
    kUpdate,  // an existing file
    kCreate,  // a new file, for its owner only
  };

  File() = default;
  File(std::string path, Mode mode);
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }
  uint64_t size() const;
  FileId id() const;

  // Both transfer all the bytes or throw.
  void read(uint64_t offset, void* data, size_t size) const;
  void write(uint64_t offset, const void* data, size_t size);
  void truncate(uint64_t size);
  // Sets the disk to work on these bytes, so that sync() has less to wait for.
  void start_sync(uint64_t offset, uint64_t size);
  void sync();

  // Locks need no write access. They end with this object, even if the process has forked since,
  // or with the process.
  bool try_lock_exclusively();
  void lock_exclusively();
  // Shows a number to other openers of the file, as a read lock at that offset.
  void announce(uint64_t number);
  void withdraw_announcements() noexcept;
  // The numbers in [begin, end) that other openers have announced.
  std::vector<uint64_t> announced(uint64_t begin, uint64_t end) const;

 private:
  std::string path_;
  int descriptor_ = -1;
  int locking_process_ = 0;  // 0 if no lock was taken
};

// Nothing if the path does not exist.
std::optional<FileId> identify(const std::string& path);
bool is_directory(const std::string& path);
bool may_write(const std::string& path);
std::vector<std::string> list_directory(const std::string& path);
// For its owner only. Returns false if the path exists already.
bool make_directory(const std::string& path);
void sync_directory(const std::string& path);
// A file, or a directory of files. A missing path is no error.
void remove_path(const std::string& path);
void remove_empty_directory(const std::string& path);
// Renames atomically, over any file at `to`.
void replace_path(const std::string& from, const std::string& to);
// The same, but throws if `to` exists. That is looked up first, since not every file system can
// refuse in the rename itself.
void rename_path(const std::string& from, const std::string& to);

}  // namespace catena
