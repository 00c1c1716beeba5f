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
#include <vector>

#include "engine/input/exports.h"
#include "engine/input/remarks.h"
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

// The names in a directory, packed end to end, in the byte order of the paths that they begin.
class Listing {
 public:
  // Links to files are followed. Links to directories are not, since they can form a loop. Nor is a
  // model entered, or one that lies among its texts would learn its own files.
  Listing(const fs::path& directory, Remarks* remarks) {
    if (access(directory.c_str(), R_OK | X_OK) != 0) fail(directory);
    for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
      const std::string name = entry.path().filename();
      std::error_code unreadable;
      const bool is_folder = !entry.is_symlink(unreadable) && entry.is_directory(unreadable);
      if (is_folder && is_model(entry.path())) continue;
      if (is_hidden(name) || !(is_folder || entry.is_regular_file(unreadable))) {
        if (remarks != nullptr)
          remarks->pass_over(entry.path().native(), is_hidden(name) ? kHidden : kNoRegularFile);
        continue;
      }
      starts_.push_back(names_.size());
      names_.append(name).append(is_folder ? "/" : "").push_back('\0');
    }
    std::ranges::sort(starts_, {}, [&](size_t start) { return std::string_view(&names_[start]); });
  }

  size_t size() const { return starts_.size(); }
  // A directory's name ends in '/'.
  std::string_view operator[](size_t i) const { return &names_[starts_[i]]; }

 private:
  std::string names_;
  std::vector<size_t> starts_;
};

// Returns the number of files.
uint64_t walk_directory(const fs::path& directory,
                        const std::function<void(const StoredFile&)>& visit, Remarks* remarks) {
  const Listing listing(directory, remarks);
  uint64_t files = 0;
  for (size_t i = 0; i < listing.size(); ++i) {
    if (listing[i].ends_with('/')) {
      files += walk_directory(directory / listing[i], visit, remarks);
    } else {
      visit(describe(directory / listing[i], true));
      ++files;
    }
  }
  return files;
}

// What a reading is going to do, found by a first walk.
struct ReadingPlan {
  std::vector<Portion> portions;  // of each file; empty if every file is read whole
  std::optional<uint64_t> total = 0;
};

ReadingPlan plan_reading(std::span<const std::string> inputs, Shard shard) {
  const bool is_whole = shard.count == 1 && !shard.whole_files;
  ReadingPlan plan;
  std::vector<uint64_t> sizes;
  walk_files(inputs, [&](const StoredFile& file) {
    if (!is_whole && !file.size)
      throw UsageError("{}: a pipe cannot be sharded; save it to a file", name_of(file.path));
    if (!is_whole) return sizes.push_back(*file.size);
    if (!file.size) plan.total.reset();
    if (plan.total) *plan.total += *file.size;
  });
  if (is_whole) return plan;
  plan.portions = portions_of(sizes, shard);
  for (size_t i = 0; i < sizes.size(); ++i)
    *plan.total += plan.portions[i].is_empty() ? 0 : sizes[i];
  return plan;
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

  int descriptor() const { return descriptor_; }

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
                   const InputVisitor& visit, Shard shard, Remarks* remarks) {
  const ReadingPlan plan = plan_reading(inputs, shard);
  InputProgress progress{0, plan.total};
  Origin from_files{false, 0};
  Origin from_pipes{true, 0};
  size_t number = 0;
  const auto read = [&](const StoredFile& file) {
    if (!plan.portions.empty() && number == plan.portions.size())
      throw Error("{}: changed while its shards were read; start again", name_inputs(inputs));
    Portion portion = plan.portions.empty() ? Portion{} : plan.portions[number++];
    if (portion.is_empty()) return;
    const uint64_t end = progress.done + file.size.value_or(0);
    const auto visit_content = [&](InputFile content) {
      // Only a reading of text has remarks; importing wants the export.
      if (remarks != nullptr && is_export(content.bytes)) {
        if (content.found) return remarks->pass_over(content.name, "a Catena export");
        throw Error("{}: is a Catena export, which cannot be an input; leave it out", content.name);
      }
      content.origin = file.size ? from_files : from_pipes;
      ++(file.size ? from_files : from_pipes).number;
      content.portion = portion;
      ++portion.member;
      visit(content);
    };
    const auto count_bytes = [&](uint64_t bytes) {
      progress.done = std::max(progress.done, std::min(progress.done + bytes, end));
      tick(progress);
    };
    FileStream bytes(file.path, progress, tick);
    unpack({name_of(file.path), file.found, bytes, file.size ? bytes.descriptor() : -1},
           {visit_content, count_bytes, remarks});
    progress.done = std::max(progress.done, end);
  };
  walk_files(inputs, read, remarks);
}

void walk_files(std::span<const std::string> inputs,
                const std::function<void(const StoredFile&)>& visit, Remarks* remarks) {
  if (inputs.empty()) visit(describe("-", false));
  for (const std::string& input : inputs) {
    const StoredFile named = describe(input, false);
    if (input == "-" || !fs::is_directory(input)) {
      visit(named);
    } else if (is_model(input)) {
      throw Error("{}: is a Catena model, which cannot be an input; leave it out", input);
    } else if (walk_directory(input, visit, remarks) == 0) {
      throw Error("{}: the directory holds no files to read", input);
    }
  }
}

std::deque<StoredFile> list_files(std::span<const std::string> inputs) {
  std::deque<StoredFile> files;
  walk_files(inputs, [&](const StoredFile& file) { files.push_back(file); });
  return files;
}

bool is_pipe(const std::string& input) { return input == "-" || fs::is_other(input); }

std::string name_inputs(std::span<const std::string> inputs) {
  const std::string first = name_of(inputs.empty() ? "-" : inputs.front());
  return inputs.size() > 1 ? std::format("{} and {} more", first, inputs.size() - 1) : first;
}

}  // namespace catena
