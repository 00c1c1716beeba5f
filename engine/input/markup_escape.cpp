#include "engine/input/markup_escape.h"

#include <charconv>

#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace catena {
namespace {

// Byte b hides as U+10FF00 + b, whose UTF-8 is F4 8F BC..BF 80..BF.
constexpr int32_t kHidden = 0x10ff00;
constexpr char kHiddenLead = '\xf4';
// Enough to see the end of any reference or character.
constexpr size_t kLookahead = 40;

void hide(uint8_t byte, std::string& out) {
  out += {kHiddenLead, '\x8f', static_cast<char>(0xbc | byte >> 6),
          static_cast<char>(0x80 | (byte & 0x3f))};
}

bool is_control(uint32_t code) {
  return code < ' ' && code != '\n' && code != '\t' && code != '\r';
}

bool starts_name(char c) {
  return ascii::is_letter(c) || c == '_' || c == ':' || static_cast<uint8_t>(c) >= 0x80;
}

// `text` begins with '&'. Returns how much of it was dealt with.
size_t escape_reference(std::string_view text, std::string& out) {
  size_t end = 1;
  while (end < text.size() && (starts_name(text[end]) || ascii::is_digit(text[end]) ||
                               text[end] == '#' || text[end] == '-' || text[end] == '.'))
    ++end;
  std::string_view name = text.substr(1, end - 1);
  bool valid = text.substr(end).starts_with(';') && !name.empty();
  if (valid && name.starts_with('#')) {
    const bool hex = name.starts_with("#x");
    name.remove_prefix(hex ? 2 : 1);
    uint32_t code = 0;
    const auto [rest, failure] = std::from_chars(name.begin(), name.end(), code, hex ? 16 : 10);
    valid = rest == name.end() && failure == std::errc();
    if (valid && is_control(code)) return end + 1;
  } else if (valid) {
    valid = starts_name(name.front());
  }
  valid ? out.push_back('&') : hide('&', out);
  return 1;
}

// The same for any byte that may need it.
size_t escape(std::string_view text, std::string& out) {
  if (text.front() == '&') return escape_reference(text, out);
  const auto [code, size] = first_character(text);
  const bool bare = code == '<' && size < text.size() && !starts_name(text[1]) &&
                    std::string_view("/!?").find(text[1]) == std::string_view::npos;
  if (bare || code < 0 || is_control(code) || code == 0xfffe || code == 0xffff || code >= kHidden) {
    for (const char byte : text.substr(0, size)) hide(byte, out);
  } else {
    out += text.substr(0, size);
  }
  return size;
}

}  // namespace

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
      const auto* special = std::find_if(text.begin() + done, text.begin() + end, [](int8_t c) {
        return (c < ' ' && c != '\n') || c == '&' || c == '<';
      });
      escaped_.append(text.data() + done, special - text.begin() - done);
      done = special - text.begin();
      if (done < end) done += escape(text.substr(done, kLookahead), escaped_);
    }
    text_.skip(done);
  }
  return escaped_;
}

void append_unescaped(std::string_view text, std::string& out) {
  for (size_t lead = 0; (lead = text.find(kHiddenLead)) != std::string_view::npos;) {
    const auto [code, size] = first_character(text.substr(lead));
    out += text.substr(0, code >= kHidden ? lead : lead + size);
    if (code >= kHidden) out += static_cast<char>(code - kHidden);
    text.remove_prefix(lead + size);
  }
  out += text;
}

}  // namespace catena
