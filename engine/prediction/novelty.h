#pragma once

#include <string_view>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// A stretch of a line, in bytes.
struct Surprise {
  size_t begin;
  size_t end;
  double bits;
};

struct LineScore {
  double bits_per_byte = 0;
  double novelty = 0;           // the bits per byte of its wording; higher is odder
  std::vector<Surprise> spans;  // the wording that was not expected
};

// Scores a line by itself, so its place in the input does not matter.
LineScore score_line(const Model& model, std::string_view line);

}  // namespace catena
