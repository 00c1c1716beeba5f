#pragma once

#include <string>
#include <string_view>

#include "engine/input/byte_stream.h"

namespace catena {

// Makes SGML's text acceptable to an XML parser. What XML forbids (control bytes, invalid UTF-8, a
// bare & or <) is hidden in private-use characters. References to control characters, which
// newswires used as framing, are dropped. Tags and line ends are left as they are.
class EscapedMarkup : public ByteStream {
 public:
  explicit EscapedMarkup(ByteStream& text) : text_(text) {}

 private:
  std::string_view fill() override;

  ByteStream& text_;
  std::string escaped_;
};

// Appends parsed `text` to `out`, with what was hidden restored.
void append_unescaped(std::string_view text, std::string& out);

}  // namespace catena
