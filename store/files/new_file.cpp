#include "store/files/new_file.h"

#include <unistd.h>

#include <format>

#include "store/error.h"

namespace catena {

NewFile::NewFile(std::string path) : path_(std::move(path)) {
  if (identify(path_)) throw_exists(path_);
  file_ = File(std::format("{}.{}.part", path_, getpid()), File::Mode::kCreate);
}

NewFile::~NewFile() {
  try {
    remove_path(file_.path());
  } catch (const std::exception&) {
    // Its name says what it is.
  }
}

void NewFile::append(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= size_t{1} << 20) flush();
}

void NewFile::flush() {
  file_.write(size_, buffer_.data(), buffer_.size());
  size_ += buffer_.size();
  buffer_.clear();
}

void NewFile::commit() {
  flush();
  file_.sync();
  rename_path(file_.path(), path_);
  sync_directory(path_.substr(0, path_.rfind('/') + 1) + ".");
}

}  // namespace catena
