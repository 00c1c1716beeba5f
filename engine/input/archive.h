#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/input/files.h"

struct archive;

namespace catena {

// The members of a tar or zip file, in the order stored. Any damage is an error.
//
// Only a zip file's central directory, at its end, shows links and lost members. So one that is not
// a regular file on disk is first copied to a temporary file.
class Archive {
 public:
  enum class Kind { tar, zip };
  struct Member {
    std::string path;
    enum class Type { file, directory, other } type;
  };

  // `on_read` is told of each read that bypasses `file.bytes`, with the bytes of `file` that it
  // took. Both must outlive this.
  Archive(const InputFile& file, Kind kind, const std::function<void(uint64_t)>& on_read);
  ~Archive();
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  // Nothing after the last.
  std::optional<Member> next_member();
  // The next piece of the current member, valid until the next call. Empty at its end.
  std::string_view read();

 private:
  struct ZipFile;

  std::string_view supply();
  void check(int64_t status) const;
  [[noreturn]] void fail(std::string_view cause) const;

  const InputFile& file_;
  const std::function<void(uint64_t)>& on_read_;
  std::unique_ptr<ZipFile> zip_;  // null for tar
  std::exception_ptr failure_;    // of supply(), which must not pass through libarchive
  uint64_t supplied_ = 0;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kPieceBytes);
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace catena
