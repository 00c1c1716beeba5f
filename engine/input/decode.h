#pragma once

#include <memory>
#include <string>

#include "engine/input/files.h"

namespace catena {

// Throws a UsageError unless `encoding` is empty or known.
void check_encoding(const std::string& encoding);

// A file as UTF-8 with CRLF folded to LF, or untouched under `options.bytes`. A byte-order mark
// names the encoding; without one `options.encoding` does. UTF-8 is passed on unchecked.
class TextStream : public ByteStream {
 public:
  TextStream(const InputFile& file, const InputOptions& options);

 private:
  std::string_view fill() override;

  std::unique_ptr<ByteStream> converted_;
  ByteStream* input_;
  bool fold_;
  std::string folded_;
};

}  // namespace catena
