#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace catena {

// A file in TMPDIR with no name, which is written once and then read. Any failure throws Error.
class Spool {
 public:
  // `content` says in messages what it holds.
  explicit Spool(std::string content);

  void write(std::string_view bytes);
  // Ends the writing, and goes to the start.
  void rewind();
  // Fills `bytes`.
  void read(std::span<char> bytes);
  // After rewind(), for reading in place of read().
  int descriptor() const { return fileno(file_.get()); }

 private:
  void check(bool done) const;

  std::string content_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace catena
