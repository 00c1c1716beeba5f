#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace catena {

// A stretch of a line, in bytes.
struct Surprise {
  size_t begin;
  size_t end;
  double bits;
};

struct LineScore {
  double bits_per_byte = 0;
  double novelty = 0;           // about the bits per byte of its oddest wording; higher is odder
  std::vector<Surprise> spans;  // the wording that was not expected
};

// Sums up the surprise of each byte of a line, leaving out what is new on every line of a log.
LineScore weigh_line(std::string_view line, std::span<const float> bits);

}  // namespace catena
