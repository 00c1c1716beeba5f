#pragma once

#include <set>
#include <string>
#include <string_view>

#include "engine/input/byte_stream.h"

namespace catena {

// Makes SGML's text acceptable to an XML parser. What XML forbids (control bytes, invalid UTF-8, a
// bare & or <) is hidden in private-use characters. References to control characters, which
// newswires used as framing, are dropped. Tags and line ends are left as they are.
//
// Expat deletes an undeclared entity in an attribute without a word, so it must meet none. One of
// HTML's becomes its character here, and any other is hidden, so that it stays as written.
class EscapedMarkup : public ByteStream {
 public:
  explicit EscapedMarkup(ByteStream& text) : text_(text) {}

 private:
  std::string_view fill() override;
  // Each deals with what `text` begins with, and returns how many bytes that was.
  size_t escape(std::string_view text);
  size_t escape_reference(std::string_view text);
  size_t note_declaration(std::string_view text);

  ByteStream& text_;
  std::string escaped_;
  std::string_view section_end_;  // of the comment or CDATA section that is open, if any
  std::set<std::string, std::less<>> declared_{"amp", "apos", "gt", "lt", "quot"};
  bool in_declarations_ = false;  // where an entity may name one that is declared later
};

// Appends parsed `text` to `out`, with what was hidden restored.
void append_unescaped(std::string_view text, std::string& out);

}  // namespace catena
