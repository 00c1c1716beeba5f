#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "store/files/system.h"

namespace catena {

// Reads the lines that are added to a file, and goes on when the file is truncated, or is renamed
// and another takes its name. Memory stays the same however long it runs.
class FollowedFile {
 public:
  // Gets a line without its end, and its number in the file that it is in, from 1.
  using Receiver = std::function<void(std::string_view, uint64_t)>;

  // Throws if `path` cannot be read, or is a directory.
  explicit FollowedFile(const std::string& path);

  // Passes on some of the whole lines that have come, without waiting. Returns false if no bytes
  // had come.
  bool read_some(const Receiver& receiver);

 private:
  // A place in one open file.
  struct Reader {
    bool read_some(const Receiver& receiver);
    void pass_on(const Receiver& receiver);

    File file;
    uint64_t offset = 0;
    uint64_t lines = 0;
    std::string last_bytes{};  // before `offset`; if they change, the file was written anew
    std::string line{};        // unfinished
  };

  std::string path_;
  Reader current_;
  // A writer goes on with a renamed file until it is told to open the new one.
  std::optional<Reader> rotated_;
  std::chrono::steady_clock::time_point rotated_grew_;
};

}  // namespace catena
