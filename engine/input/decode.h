#pragma once

#include <memory>
#include <string>

#include "engine/input/files.h"

namespace catena {

// Throws a UsageError unless `encoding` is empty or known.
void check_encoding(const std::string& encoding);

// A source as UTF-8 with CRLF folded to LF, or untouched under `options.bytes`. A byte-order mark
// names the encoding; without one `options.encoding` does. UTF-8 is passed on unchecked.
class TextStream : public Stream {
 public:
  TextStream(const Source& source, const InputOptions& options);

 private:
  std::string_view fill() override;

  std::unique_ptr<Stream> converted_;
  Stream* input_;
  bool fold_;
  std::string folded_;
};

}  // namespace catena
