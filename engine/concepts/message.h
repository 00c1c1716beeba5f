#pragma once

#include "store/records/pattern.h"

namespace catena {

// The tokens of a line or template that say what happened. Before them is the header: time, host,
// level, thread, program and the like. Only a record, in JSON or logfmt, has more after them.
struct MessageSpan {
  size_t begin = 0;
  size_t end = 0;
  bool in_record = false;

  bool holds(size_t token) const { return token >= begin && token < end; }
};

MessageSpan find_message(LogTokens tokens);

// Whether tokens[at] names the value after it, as in `user=` and `"user":`.
bool is_key(LogTokens tokens, size_t at);

}  // namespace catena
