#include "engine/input/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "store/error.h"

namespace catena {

Spool::Spool(std::string content) : content_(std::move(content)) {
  std::string path = std::filesystem::temp_directory_path() / "catena-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  check(descriptor >= 0);
  unlink(path.c_str());
  file_.reset(fdopen(descriptor, "w+"));
  check(file_ != nullptr);
}

void Spool::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void Spool::rewind() {
  check(std::fflush(file_.get()) == 0 && fseeko(file_.get(), 0, SEEK_SET) == 0);
}

void Spool::read(std::span<char> bytes) {
  check(bytes.empty() || std::fread(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void Spool::check(bool done) const {
  if (!done)
    throw Error("cannot keep {} in a temporary file: {}; set TMPDIR to a folder with room",
                content_, std::strerror(errno));
}

}  // namespace catena
