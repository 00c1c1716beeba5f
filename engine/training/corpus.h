#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/input/text_input.h"

namespace catena {

// Text from a program, read once like a pipe. Its documents must say that they are piped.
using Feed = std::function<void(TextSink&)>;

// Inputs that may have to be read more than once. If one of them is a pipe, the first reading
// keeps the text in a temporary file that has no name, under TMPDIR.
class Corpus {
 public:
  // Throws if an input is missing. With no inputs, `feed` takes the place of standard input.
  Corpus(std::vector<std::string> inputs, InputOptions options, bool read_again, Feed feed = {});

  void read(TextSink& sink);

  bool has_pipe() const { return has_pipe_; }
  const std::vector<std::string>& inputs() const { return inputs_; }
  const InputOptions& options() const { return options_; }

 private:
  std::vector<std::string> inputs_;
  InputOptions options_;
  Feed feed_;
  bool has_pipe_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  uint64_t spooled_bytes_ = 0;
};

}  // namespace catena
