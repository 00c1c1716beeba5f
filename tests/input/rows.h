#pragma once

#include <catch2/catch.hpp>

#include "tests/input/collector.h"

namespace catena::test {

// The records of a file. Checks that they do not depend on how its bytes arrive.
inline RecordList records(const std::string& name, std::string_view bytes,
                          const Strings& names = {}, const InputOptions& options = {}) {
  const auto read = [&](size_t piece) {
    Trickle trickle(bytes, piece);
    RecordList list;
    list.read({name, false, trickle}, names, options);
    return list;
  };
  RecordList whole = read(kPieceBytes);
  for (const size_t piece : {1, 7}) CHECK(read(piece).rows == whole.rows);
  return whole;
}

inline Strings rows(const std::string& name, std::string_view bytes, const Strings& names = {},
                    const InputOptions& options = {}) {
  return records(name, bytes, names, options).rows;
}

inline std::string repeated(std::string_view text, size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

}  // namespace catena::test
