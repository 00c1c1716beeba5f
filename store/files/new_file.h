#pragma once

#include <string>
#include <string_view>

#include "store/files/system.h"

namespace catena {

// A file that gets its name only when it is whole and durable, and never replaces another. Until
// then it is "PATH.PID.part".
class NewFile {
 public:
  explicit NewFile(std::string path);
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  void append(std::string_view bytes);
  void commit();

 private:
  void flush();

  std::string path_;
  File file_;
  std::string buffer_;
  uint64_t size_ = 0;
};

}  // namespace catena
