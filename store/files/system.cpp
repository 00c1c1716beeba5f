#include "store/files/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <format>
#include <memory>
#include <system_error>

#include "store/error.h"
#include "store/files/format.h"

namespace catena {
namespace {

std::string_view remedy_for(int code) {
  switch (code) {
    case ENOSPC:
    case EDQUOT:
      return "; free some space and try again";
    case EACCES:
    case EPERM:
    case EROFS:
      return "; check its owner and permissions";
    default:
      return "";
  }
}

// Repeats an interrupted call, and throws if it fails.
template <class Call>
auto checked(std::string_view path, std::string_view action, Call call) {
  while (true) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) throw_system_error(path, action, errno);
  }
}

struct stat status_of(const File& file) {
  struct stat status{};
  checked(file.path(), "examine", [&] { return fstat(file.descriptor(), &status); });
  return status;
}

struct flock byte_lock(short type, uint64_t begin, uint64_t end) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_start = begin;
  lock.l_len = end - begin;
  return lock;
}

}  // namespace

void throw_system_error(std::string_view path, std::string_view action, int code) {
  throw Error("{}: cannot {}: {}{}", path, action, std::generic_category().message(code),
              remedy_for(code));
}

void throw_exists(std::string_view path) {
  throw Error("{}: exists already; remove it, or choose another name", path);
}

File::File(std::string path, Mode mode) : path_(std::move(path)) {
  const int flags = mode == Mode::kRead     ? O_RDONLY
                    : mode == Mode::kUpdate ? O_RDWR
                                            : O_RDWR | O_CREAT | O_EXCL;
  descriptor_ = checked(path_, mode == Mode::kCreate ? "create" : "open",
                        [&] { return open(path_.c_str(), flags | O_CLOEXEC, 0600); });
}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  std::swap(locking_process_, other.locking_process_);
  return *this;
}

File::~File() {
  // Closing releases no lock while a forked child has the descriptor too.
  if (locking_process_ != 0 && locking_process_ == getpid()) {
    flock(descriptor_, LOCK_UN);
    withdraw_announcements();
  }
  if (is_open()) close(descriptor_);
}

uint64_t File::size() const { return status_of(*this).st_size; }

FileId File::id() const {
  const struct stat status = status_of(*this);
  return {status.st_dev, status.st_ino};
}

void File::read(uint64_t offset, void* data, size_t size) const {
  for (size_t done = 0; done < size;) {
    const size_t count = checked(path_, "read", [&] {
      return pread(descriptor_, static_cast<char*>(data) + done, size - done, offset + done);
    });
    if (count == 0) throw_damaged(path_, "it is cut short");
    done += count;
  }
}

void File::write(uint64_t offset, const void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    done += checked(path_, "write", [&] {
      return pwrite(descriptor_, static_cast<const char*>(data) + done, size - done, offset + done);
    });
  }
}

void File::truncate(uint64_t size) {
  checked(path_, "shorten", [&] { return ftruncate(descriptor_, size); });
}

void File::start_sync(uint64_t offset, uint64_t size) {
  sync_file_range(descriptor_, offset, size, SYNC_FILE_RANGE_WRITE);  // sync() reports any error
}

void File::sync() {
  checked(path_, "sync", [&] { return fsync(descriptor_); });
}

bool File::try_lock_exclusively() {
  locking_process_ = getpid();
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) throw_system_error(path_, "lock", errno);
  return false;
}

void File::lock_exclusively() {
  locking_process_ = getpid();
  checked(path_, "lock", [&] { return flock(descriptor_, LOCK_EX); });
}

void File::announce(uint64_t number) {
  locking_process_ = getpid();
  struct flock lock = byte_lock(F_RDLCK, number, number + 1);
  checked(path_, "lock", [&] { return fcntl(descriptor_, F_OFD_SETLK, &lock); });
}

void File::withdraw_announcements() noexcept {
  struct flock all = byte_lock(F_UNLCK, 0, 0);
  fcntl(descriptor_, F_OFD_SETLK, &all);  // splits no lock, so it needs nothing that can run out
}

std::vector<uint64_t> File::announced(uint64_t begin, uint64_t end) const {
  if (begin >= end) return {};
  struct flock lock = byte_lock(F_WRLCK, begin, end);
  checked(path_, "examine locks", [&] { return fcntl(descriptor_, F_OFD_GETLK, &lock); });
  if (lock.l_type == F_UNLCK) return {};
  const uint64_t found = std::max<uint64_t>(lock.l_start, begin);
  std::vector<uint64_t> numbers = announced(begin, found);
  if (lock.l_len != 1) return numbers;  // some other program's lock
  numbers.push_back(found);
  for (const uint64_t number : announced(found + 1, end)) numbers.push_back(number);
  return numbers;
}

std::optional<FileId> identify(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) return FileId{status.st_dev, status.st_ino};
  if (errno != ENOENT && errno != ENOTDIR) throw_system_error(path, "open", errno);
  return std::nullopt;
}

bool is_directory(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool may_write(const std::string& path) { return eaccess(path.c_str(), W_OK) == 0; }

std::vector<std::string> list_directory(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
  if (!directory) throw_system_error(path, "list", errno);
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(directory.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) throw_system_error(path, "list", errno);
  std::ranges::sort(names);
  return names;
}

bool make_directory(const std::string& path) {
  if (mkdir(path.c_str(), 0700) == 0) return true;
  if (errno != EEXIST) throw_system_error(path, "create", errno);
  return false;
}

void sync_directory(const std::string& path) { File(path, File::Mode::kRead).sync(); }

void remove_path(const std::string& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  if (errno != EISDIR) throw_system_error(path, "remove", errno);
  for (const std::string& name : list_directory(path)) {
    const std::string file = std::format("{}/{}", path, name);
    checked(file, "remove", [&] { return unlink(file.c_str()); });
  }
  remove_empty_directory(path);
}

void remove_empty_directory(const std::string& path) {
  checked(path, "remove", [&] { return rmdir(path.c_str()); });
}

void replace_path(const std::string& from, const std::string& to) {
  checked(to, "put in place", [&] { return std::rename(from.c_str(), to.c_str()); });
}

void rename_path(const std::string& from, const std::string& to) {
  if (identify(to)) throw_exists(to);
  replace_path(from, to);
}

}  // namespace catena
