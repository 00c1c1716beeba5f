#include "engine/input/followed_file.h"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "engine/input/formats.h"
#include "store/error.h"

namespace catena {
namespace {

constexpr size_t kReadBytes = size_t{64} << 10;
constexpr size_t kCheckedBytes = 256;
// The rest of a longer line is dropped.
constexpr size_t kMostLineBytes = size_t{1} << 20;
constexpr std::chrono::seconds kRotatedFileWait(30);

}  // namespace

FollowedFile::FollowedFile(const std::string& path)
    : path_(path), current_{File(path, File::Mode::kRead)} {
  if (is_directory(path)) throw Error("{}: is a directory; name the files in it to follow", path);
}

bool FollowedFile::read_some(const Receiver& receiver) {
  const auto now = std::chrono::steady_clock::now();
  if (rotated_ && rotated_->read_some(receiver)) {
    rotated_grew_ = now;
    return true;
  }
  if (rotated_ && now > rotated_grew_ + kRotatedFileWait) {
    rotated_->pass_on(receiver);
    rotated_.reset();
  }
  if (current_.read_some(receiver)) return true;

  const std::optional<FileId> named = identify(path_);
  // A rotator creates the new file first, and then gives it its owner and mode.
  if (!named || *named == current_.file.id() || ::access(path_.c_str(), R_OK) != 0) return false;
  Reader next{File(path_, File::Mode::kRead)};
  if (rotated_) rotated_->pass_on(receiver);
  rotated_ = std::exchange(current_, std::move(next));
  rotated_grew_ = now;
  return true;
}

bool FollowedFile::Reader::read_some(const Receiver& receiver) {
  std::array<char, kCheckedBytes + kReadBytes> buffer;  // NOLINT(*-member-init)
  const ssize_t size = ::pread(file.descriptor(), buffer.data(), last_bytes.size() + kReadBytes,
                               static_cast<off_t>(offset - last_bytes.size()));
  if (size < 0) throw_system_error(file.path(), "read", errno);
  const std::string_view all(buffer.data(), size);
  if (!all.starts_with(last_bytes)) {
    pass_on(receiver);
    offset = lines = 0;
    last_bytes.clear();
    return true;
  }
  std::string_view piece = all.substr(last_bytes.size());
  if (piece.empty()) return false;
  offset += piece.size();
  last_bytes = all.substr(all.size() - std::min(all.size(), kCheckedBytes));

  for (;;) {
    // A writer that does not append leaves a hole in a file that was truncated under it.
    if (line.empty()) piece.remove_prefix(std::min(piece.find_first_not_of('\0'), piece.size()));
    const size_t end = piece.find('\n');
    line += piece.substr(0, std::min(end, kMostLineBytes - std::min(kMostLineBytes, line.size())));
    if (end == piece.npos) return true;
    line += '\n';
    pass_on(receiver);
    piece.remove_prefix(end + 1);
  }
}

void FollowedFile::Reader::pass_on(const Receiver& receiver) {
  if (!line.empty()) receiver(line_content(line), ++lines);
  line.clear();
}

}  // namespace catena
