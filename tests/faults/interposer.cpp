// Preloaded into a program under test. It stands between the C library and both the store's
// system layer and LMDB, and acts on files under CATENA_DISK:
//   CATENA_FAIL_CALL=N        the Nth call that changes the disk or maps memory fails
//   CATENA_FAIL_ALLOCATION=N  the Nth `new` after the first look at the disk fails
//   CATENA_STOP=1             the process stops itself before that call, which then succeeds
//   CATENA_TRACE=FILE         gets every change, or a mark that the failure happened
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <string_view>

#include "tests/faults/trace.h"

namespace {

using catena::test::TraceEvent;

std::atomic<bool> started = false;
std::atomic<long> calls = 0;
std::atomic<long> allocations = 0;
thread_local bool inside = false;  // our own allocations do not count

struct Inside {
  Inside() { inside = true; }
  ~Inside() { inside = false; }
};

long setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

bool on_disk(const char* path) {
  char resolved[PATH_MAX];
  const char* disk = std::getenv("CATENA_DISK");
  if (disk == nullptr || realpath(path, resolved) == nullptr) return false;
  if (!std::string_view(resolved).starts_with(disk)) return false;
  return started = true;
}

bool on_disk(int descriptor) {
  char link[32];
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return on_disk(link);
}

uint64_t inode_of(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return status.st_ino;
}

uint64_t inode_of(const char* path) {
  struct stat status{};
  return stat(path, &status) == 0 ? status.st_ino : 0;
}

void record(TraceEvent::Kind kind, uint64_t node, uint64_t number = 0, std::string_view data = {}) {
  const int trace = syscall(SYS_openat, AT_FDCWD, std::getenv("CATENA_TRACE"),
                            O_WRONLY | O_APPEND | O_CREAT, 0600);
  TraceEvent event{kind, node, number, data.size()};
  iovec parts[] = {{&event, sizeof event}, {const_cast<char*>(data.data()), data.size()}};
  if (syscall(SYS_writev, trace, parts, 2) < 0) std::abort();
  close(trace);
}

bool tracing() { return setting("CATENA_FAIL_CALL") + setting("CATENA_FAIL_ALLOCATION") == 0; }

bool fails(int code) {
  if (++calls != setting("CATENA_FAIL_CALL")) return false;
  record(TraceEvent::kOutput, 0);
  if (setting("CATENA_STOP") != 0) return std::raise(SIGSTOP) != 0;
  errno = code;
  return true;
}

// A path as its directory and its last name.
struct Place {
  explicit Place(std::string_view path) {
    const Inside guard;
    const size_t slash = path.rfind('/');
    const std::string directory(slash == std::string_view::npos ? "." : path.substr(0, slash + 1));
    name = path.substr(slash + 1);
    if (on_disk(directory.c_str())) parent = inode_of(directory.c_str());
  }

  uint64_t parent = 0;  // 0 if elsewhere
  std::string name;
};

template <class Call>
int change_name(TraceEvent::Kind kind, const char* path, int code, Call call) {
  const Place place(path);
  if (place.parent == 0) return call();
  if (fails(code)) return -1;
  const int result = call();
  if (result >= 0 && tracing()) record(kind, place.parent, inode_of(path), place.name);
  return result;
}

template <class Call>
int change_file(TraceEvent::Kind kind, int descriptor, uint64_t number, Call call) {
  if (!on_disk(descriptor)) return call();
  if (fails(EIO)) return -1;
  const int result = call();
  if (result >= 0 && tracing()) record(kind, inode_of(descriptor), number);
  return result;
}

ssize_t write_at(int descriptor, const void* data, size_t size, off_t offset) {
  if (fails(ENOSPC)) return -1;
  const ssize_t written = syscall(SYS_pwrite64, descriptor, data, size, offset);
  if (written > 0 && tracing()) {
    const bool synced = (fcntl(descriptor, F_GETFL) & O_DSYNC) != 0;
    record(synced ? TraceEvent::kSyncedWrite : TraceEvent::kWrite, inode_of(descriptor), offset,
           {static_cast<const char*>(data), static_cast<size_t>(written)});
  }
  return written;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = (flags & O_CREAT) != 0 ? va_arg(rest, int) : 0;
  va_end(rest);
  const auto call = [&] { return syscall(SYS_openat, AT_FDCWD, path, flags, mode); };
  if (on_disk(path) || (flags & O_CREAT) == 0) return call();
  return change_name(TraceEvent::kMakeFile, path, ENOSPC, call);
}

int mkdir(const char* path, mode_t mode) {
  return change_name(TraceEvent::kMakeDirectory, path, ENOSPC,
                     [&] { return syscall(SYS_mkdirat, AT_FDCWD, path, mode); });
}

int unlink(const char* path) {
  return change_name(TraceEvent::kRemove, path, EIO,
                     [&] { return syscall(SYS_unlinkat, AT_FDCWD, path, 0); });
}

int rmdir(const char* path) {
  return change_name(TraceEvent::kRemove, path, EIO,
                     [&] { return syscall(SYS_unlinkat, AT_FDCWD, path, AT_REMOVEDIR); });
}

int rename(const char* from, const char* to) {
  const Place source(from), target(to);
  if (source.parent != 0 && fails(EIO)) return -1;
  const int result = syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
  if (result == 0 && source.parent != 0 && tracing())
    record(TraceEvent::kRename, source.parent, target.parent, source.name + '\0' + target.name);
  return result;
}

// As with its flags on NFS, 9p and older ZFS.
int renameat2(int, const char*, int, const char*, unsigned) {
  errno = EINVAL;
  return -1;
}

ssize_t pwrite(int descriptor, const void* data, size_t size, off_t offset) {
  if (on_disk(descriptor)) return write_at(descriptor, data, size, offset);
  return syscall(SYS_pwrite64, descriptor, data, size, offset);
}

ssize_t write(int descriptor, const void* data, size_t size) {
  if (descriptor == STDOUT_FILENO && started && tracing()) record(TraceEvent::kOutput, 0);
  if (!on_disk(descriptor)) return syscall(SYS_write, descriptor, data, size);
  const ssize_t written = write_at(descriptor, data, size, lseek(descriptor, 0, SEEK_CUR));
  if (written > 0) lseek(descriptor, written, SEEK_CUR);
  return written;
}

ssize_t writev(int descriptor, const iovec* parts, int count) {
  if (!on_disk(descriptor)) return syscall(SYS_writev, descriptor, parts, count);
  ssize_t total = 0;
  for (int part = 0; part < count; ++part) {
    const ssize_t written = write(descriptor, parts[part].iov_base, parts[part].iov_len);
    if (written < 0) return total > 0 ? total : written;
    total += written;
  }
  return total;
}

int ftruncate(int descriptor, off_t size) {
  return change_file(TraceEvent::kTruncate, descriptor, size,
                     [&] { return syscall(SYS_ftruncate, descriptor, size); });
}

// The trace, not the real disk, says what is durable; so the real disk is spared the wait.
int fsync(int descriptor) {
  return change_file(TraceEvent::kSync, descriptor, 0, [] { return 0; });
}
int fdatasync(int descriptor) { return fsync(descriptor); }

void* mmap(void* address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  if (started && fails(ENOMEM)) return MAP_FAILED;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(
      syscall(SYS_mmap, address, size, protection, flags, descriptor, offset));
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void* operator new(size_t size) {
  static const auto next = reinterpret_cast<void* (*)(size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  if (started && !inside && ++allocations == setting("CATENA_FAIL_ALLOCATION")) {
    record(TraceEvent::kOutput, 0);
    throw std::bad_alloc();
  }
  return next(size);
}
