#include "engine/input/markup_escape.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <utility>

#include "engine/input/decode.h"
#include "engine/input/html_entities.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace catena {
namespace {

// Byte b hides as U+10FF00 + b, whose UTF-8 is F4 8F BC..BF 80..BF.
constexpr int32_t kHidden = 0x10ff00;
constexpr char kHiddenFirstByte = '\xf4';
// Enough to see the end of any reference or character.
constexpr size_t kLookahead = 80;

void hide(uint8_t byte, std::string& out) {
  out += {kHiddenFirstByte, '\x8f', static_cast<char>(0xbc | byte >> 6),
          static_cast<char>(0x80 | (byte & 0x3f))};
}

bool is_control(uint32_t code) {
  return code < ' ' && code != '\n' && code != '\t' && code != '\r';
}

bool is_forbidden(uint32_t code) {
  return is_control(code) || code == 0xfffe || code == 0xffff ||
         (code >= kHidden && code <= 0x10ffff);
}

bool starts_name(char c) {
  return ascii::is_letter(c) || c == '_' || c == ':' || static_cast<uint8_t>(c) >= 0x80;
}

size_t name_bytes(std::string_view text) {
  return std::ranges::find_if_not(
             text,
             [](char c) { return starts_name(c) || ascii::is_digit(c) || c == '-' || c == '.'; }) -
         text.begin();
}

struct NumberedCharacter {
  uint32_t code = 0;
  size_t size = 0;  // 0 if there is none
};

// The "&#233;" or "&#xE9;" that `text` begins with.
NumberedCharacter numbered_character(std::string_view text) {
  if (!text.starts_with("&#")) return {};
  const bool hex = text.starts_with("&#x") || text.starts_with("&#X");
  uint32_t code = 0;
  const auto [end, error] =
      std::from_chars(text.begin() + (hex ? 3 : 2), text.end(), code, hex ? 16 : 10);
  if (error != std::errc() || end == text.end() || *end != ';') return {};
  return {code, static_cast<size_t>(end + 1 - text.begin())};
}

void append_escaped(uint32_t code, std::string& out) {
  std::string bytes;
  append_character(code, bytes);
  if (!is_forbidden(code)) {
    out += bytes;
    return;
  }
  for (const char byte : bytes) hide(byte, out);
}

}  // namespace

size_t EscapedMarkup::escape_reference(std::string_view text) {
  if (auto [code, size] = numbered_character(text); size > 0) {
    // Programs that count in UTF-16 write an emoji as two references.
    const NumberedCharacter second = numbered_character(text.substr(size));
    if (U16_IS_LEAD(code) && U16_IS_TRAIL(second.code)) {
      code = U16_GET_SUPPLEMENTARY(code, second.code);
      size += second.size;
    }
    if (code >= 0x80) append_escaped(code, escaped_);
    if (code < 0x80 && !is_control(code)) escaped_ += std::format("&#{};", code);
    return size;
  }
  const std::string_view name = text.substr(1, name_bytes(text.substr(1)));
  const bool is_reference = !name.empty() && text.substr(1 + name.size()).starts_with(';');
  const bool is_declared = is_reference && declared_.contains(name);
  if (const auto code = is_reference && !is_declared ? html_entity(name) : std::nullopt) {
    append_character(*code, escaped_);
    return name.size() + 2;
  }
  const bool is_for_parser =
      is_declared || (is_reference && in_declarations_ && starts_name(name[0]));
  is_for_parser ? escaped_.push_back('&') : hide('&', escaped_);
  return 1;
}

size_t EscapedMarkup::note_declaration(std::string_view text) {
  constexpr std::string_view kComment = "<!--", kEntity = "<!ENTITY";
  if (text.starts_with("<![CDATA[")) section_end_ = "]]>";
  if (text.starts_with(kComment)) section_end_ = "-->";
  if (text.starts_with(kEntity)) {
    const std::string_view rest = ascii::trimmed(text.substr(kEntity.size()));
    declared_.emplace(rest.substr(0, name_bytes(rest)));
    in_declarations_ = true;
  }
  const size_t size = text.starts_with(kComment) ? kComment.size() : 2;
  escaped_ += text.substr(0, size);
  return size;
}

size_t EscapedMarkup::escape(std::string_view text) {
  const bool is_markup = section_end_.empty();
  if (!is_markup && text.starts_with(section_end_)) {
    escaped_ += section_end_;
    return std::exchange(section_end_, {}).size();
  }
  if (is_markup && text.front() == '&') return escape_reference(text);
  if (is_markup && text.starts_with("<!")) return note_declaration(text);
  const auto [code, size] = first_character(text);
  if (code == 0xfeff) return size;  // a byte-order mark that `cat` left
  const bool opens = is_markup && code == '<' && size < text.size();
  if (opens && starts_name(text[1])) in_declarations_ = false;
  const bool bare = opens && !starts_name(text[1]) && text[1] != '/' && text[1] != '?';
  if (bare || code < 0 || is_forbidden(code)) {
    for (const char byte : text.substr(0, size)) hide(byte, escaped_);
  } else {
    escaped_ += text.substr(0, size);
  }
  return size;
}

std::string_view EscapedMarkup::fill() {
  escaped_.clear();
  while (escaped_.empty() && !text_.peek().empty()) {
    // Nothing looks past a line end or a tag's, so text that stops at one need not wait for more.
    const auto settled = [&] { return text_.peek().back() == '\n' || text_.peek().back() == '>'; };
    bool last = false;
    while (!last && !settled() && text_.peek().size() <= kLookahead) last = !text_.extend();
    const std::string_view text = text_.peek();
    const size_t end = last || settled() ? text.size() : text.size() - kLookahead;

    size_t done = 0;
    while (done < end) {
      const char stop = section_end_.empty() ? '&' : section_end_.front();
      const auto* special = std::find_if(text.begin() + done, text.begin() + end, [=](int8_t c) {
        return (c < ' ' && c != '\n') || c == stop || c == '<';
      });
      escaped_.append(text.data() + done, special - text.begin() - done);
      done = special - text.begin();
      if (done < end) done += escape(text.substr(done, kLookahead));
    }
    text_.skip(done);
  }
  return escaped_;
}

void append_unescaped(std::string_view text, std::string& out) {
  for (size_t at = 0; (at = text.find(kHiddenFirstByte)) != std::string_view::npos;) {
    const auto [code, size] = first_character(text.substr(at));
    out += text.substr(0, code >= kHidden ? at : at + size);
    if (code >= kHidden) out += static_cast<char>(code - kHidden);
    text.remove_prefix(at + size);
  }
  out += text;
}

}  // namespace catena
