#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "engine/input/text_input.h"

namespace catena {

// Inputs that may have to be read more than once. If one of them is a pipe, the first reading
// keeps the text in a temporary file that has no name.
class Corpus {
 public:
  // Throws if an input is missing.
  Corpus(std::vector<std::string> inputs, InputOptions options, bool read_again);

  void read(TextSink& sink);

  const std::vector<std::string>& inputs() const { return inputs_; }
  const InputOptions& options() const { return options_; }

 private:
  std::vector<std::string> inputs_;
  InputOptions options_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  uint64_t spooled_bytes_ = 0;
};

}  // namespace catena
