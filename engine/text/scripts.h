#pragma once

#include <unicode/uchar.h>

#include <cstdint>

namespace catena {

// Whether a letter is of a script with no spaces between words, such as Chinese, Japanese or Thai.
inline bool is_unspaced(int32_t code) {
  const int32_t breaking = u_getIntPropertyValue(code, UCHAR_LINE_BREAK);
  return breaking == U_LB_IDEOGRAPHIC || breaking == U_LB_COMPLEX_CONTEXT ||
         breaking == U_LB_CONDITIONAL_JAPANESE_STARTER;
}

}  // namespace catena
