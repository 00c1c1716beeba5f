#pragma once

#include <functional>
#include <string>

#include "tests/support/scratch.h"

namespace catena::test {

// A bash command that runs in the scratch directory, and is ended with all it has started.
class Background {
 public:
  Background(const Scratch& scratch, std::string_view command);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  // Waits for a line of output with `text` in it, and returns that line from there on.
  std::string await(const std::string& text) const;

 private:
  std::filesystem::path log_;
  int group_;
};

// Whether `condition` comes to hold within a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace catena::test
