#include "engine/input/files.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <format>
#include <memory>

#include "engine/input/unpack.h"
#include "store/error.h"
#include "store/files/directory.h"

namespace catena {
namespace {

namespace fs = std::filesystem;

constexpr int kTickMilliseconds = 200;

std::string name_of(const std::string& path) { return path == "-" ? "standard input" : path; }

[[noreturn]] void fail(const std::string& path) {
  throw Error("{}: {}", name_of(path), std::strerror(errno));
}

StoredFile describe(const std::string& path, bool found) {
  if (path == "-") return {path, found, std::nullopt};
  if (access(path.c_str(), R_OK) != 0) fail(path);
  return {path, found,
          fs::is_regular_file(path) ? std::optional(fs::file_size(path)) : std::nullopt};
}

// Links to files are followed. Links to directories are not, since they can form a loop. Nor is a
// model entered, or one that lies among its texts would learn its own files.
void add_directory(const fs::path& directory, std::deque<StoredFile>& files) {
  if (access(directory.c_str(), R_OK | X_OK) != 0) fail(directory);
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (is_hidden(entry.path().filename().native())) continue;
    if (entry.is_regular_file()) {
      files.push_back(describe(entry.path(), true));
    } else if (!entry.is_symlink() && entry.is_directory() && !is_model(entry.path())) {
      add_directory(entry.path(), files);
    }
  }
}

// Empty if every file is read whole.
std::vector<Portion> portions_in(const std::deque<StoredFile>& files, Shard shard) {
  if (shard.count == 1 && !shard.cut_files_only) return {};
  std::vector<uint64_t> sizes;
  for (const StoredFile& file : files) {
    if (!file.size)
      throw UsageError("{}: a pipe cannot be sharded; save it to a file", name_of(file.path));
    sizes.push_back(*file.size);
  }
  return portions_of(sizes, shard);
}

class FileStream : public ByteStream {
 public:
  // Opening does not block, so that a named pipe with no writer yet is merely silent.
  FileStream(const std::string& path, InputProgress& progress, const InputTick& tick)
      : path_(path),
        progress_(progress),
        tick_(tick),
        descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
    if (descriptor_ < 0) fail(path_);
  }
  ~FileStream() override { close(descriptor_); }

 private:
  // The tick comes before the wait, when the sink has dealt with everything that has arrived.
  std::string_view fill() override {
    for (;;) {
      tick_(progress_);
      pollfd ready{descriptor_, POLLIN, 0};
      const int events = poll(&ready, 1, kTickMilliseconds);
      if (events == 0) continue;
      const ssize_t size = events < 0 ? -1 : ::read(descriptor_, buffer_.get(), kPieceBytes);
      if (size >= 0) {
        progress_.done += size;
        return {buffer_.get(), static_cast<size_t>(size)};
      }
      if (errno != EINTR && errno != EAGAIN) fail(path_);
    }
  }

  const std::string& path_;
  InputProgress& progress_;
  const InputTick& tick_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kPieceBytes);
  int descriptor_;
};

}  // namespace

void for_each_file(std::span<const std::string> inputs, const InputTick& tick,
                   const InputVisitor& visit, Shard shard) {
  const std::deque<StoredFile> files = list_files(inputs);
  const std::vector<Portion> portions = portions_in(files, shard);
  const auto portion_of = [&](size_t i) { return portions.empty() ? Portion{} : portions[i]; };
  InputProgress progress{0, 0};
  for (size_t i = 0; i < files.size(); ++i) {
    const StoredFile& file = files[i];
    if (portion_of(i).is_empty()) continue;
    if (!file.size) progress.total.reset();
    if (progress.total) *progress.total += *file.size;
  }
  Origin from_files{false, 0};
  Origin from_pipes{true, 0};
  for (size_t i = 0; i < files.size(); ++i) {
    const StoredFile& file = files[i];
    Portion portion = portion_of(i);
    if (portion.is_empty()) continue;
    const uint64_t end = progress.done + file.size.value_or(0);
    FileStream bytes(file.path, progress, tick);
    unpack({name_of(file.path), file.found, bytes}, [&](InputFile source) {
      source.origin = file.size ? from_files : from_pipes;
      ++(file.size ? from_files : from_pipes).number;
      source.portion = portion;
      ++portion.member;
      visit(source);
    });
    progress.done = std::max(progress.done, end);
  }
}

std::deque<StoredFile> list_files(std::span<const std::string> inputs) {
  if (inputs.empty()) return {describe("-", false)};
  std::deque<StoredFile> files;
  for (const std::string& input : inputs) {
    StoredFile named = describe(input, false);
    if (input == "-" || !fs::is_directory(input)) {
      files.push_back(std::move(named));
      continue;
    }
    if (is_model(input))
      throw Error("{}: is a Catena model, which cannot be an input; leave it out", input);
    const size_t first = files.size();
    add_directory(input, files);
    if (files.size() == first) throw Error("{}: the directory holds no files to read", input);
    std::ranges::sort(files.begin() + first, files.end(), {}, &StoredFile::path);
  }
  return files;
}

bool is_pipe(const std::string& input) { return input == "-" || fs::is_other(input); }

std::string name_inputs(std::span<const std::string> inputs) {
  const std::string first = name_of(inputs.empty() ? "-" : inputs.front());
  return inputs.size() > 1 ? std::format("{} and {} more", first, inputs.size() - 1) : first;
}

bool is_hidden(std::string_view path) {
  return std::ranges::any_of(fs::path(path), [](const fs::path& part) {
    return part == "__MACOSX" || (part.native().starts_with('.') && part != "." && part != "..");
  });
}

}  // namespace catena
