#include "engine/input/json_scanner.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/input/decode.h"
#include "engine/input/formats.h"
#include "engine/text/ascii.h"

namespace catena {
namespace {

using namespace std::string_view_literals;

constexpr auto kEndsPlainText = [] {
  std::array<bool, 256> ends{};
  for (const uint8_t byte : "\"\\\n\0"sv) ends[byte] = true;
  return ends;
}();

// The code unit of the "\uXXXX" that `text` begins with, or -1.
int32_t code_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return -1;
  uint16_t unit = 0;
  return std::from_chars(&text[2], text.data() + 6, unit, 16).ptr == text.data() + 6 ? unit : -1;
}

// `text` begins with a backslash and has more. Returns the size of the escape, or 0 if it is none.
size_t append_escape(std::string_view text, std::string& out) {
  if (const size_t which = "n\"\\/trbf"sv.find(text[1]); which != std::string_view::npos) {
    out += "\n\"\\/\t\r\b\f"[which];
    return 2;
  }
  const int32_t first = code_unit(text);
  if (first < 0) return 0;
  const int32_t second = U16_IS_LEAD(first) ? code_unit(text.substr(6)) : -1;
  const bool is_pair = second >= 0 && U16_IS_TRAIL(second);
  append_character(is_pair ? U16_GET_SUPPLEMENTARY(first, second) : first, out);
  return is_pair ? 12 : 6;
}

bool is_number(std::string_view word) {
  double value = 0;
  return std::from_chars(word.begin(), word.end(), value).ptr == word.end() && !word.empty();
}

}  // namespace

bool JsonScanner::load_more() {
  if (at_ > kMaxRecordBytes) fail_too_large(start_);
  const bool more = text_.peek().size() > ahead_.size() || text_.extend();
  ahead_ = text_.peek();
  return more;
}

bool JsonScanner::has_ahead(std::string_view prefix) {
  while (ahead_.size() - at_ < prefix.size() && prefix.starts_with(ahead_.substr(at_)) &&
         load_more()) {
  }
  return ahead_.substr(at_).starts_with(prefix);
}

char JsonScanner::peek_past_space() {
  for (; !at_end(); ++at_) {
    const char byte = ahead_[at_];
    if (byte != ' ' && byte != '\n' && byte != '\t' && byte != '\r') return byte;
    lines_ += byte == '\n';
  }
  return 0;
}

void JsonScanner::fail(const char* cause) {
  throw Fault{!at_end() && ahead_[at_] == '\0' ? "it holds NUL bytes, as a crash leaves them"
                                               : cause};
}

// Without its quotes, and not unescaped.
std::string_view JsonScanner::take_string(bool& has_escapes) {
  const size_t begin = ++at_;
  for (bool escaped = false;; ++at_) {
    if (!escaped) {
      const auto ends = [](uint8_t byte) { return kEndsPlainText[byte]; };
      at_ = std::find_if(ahead_.begin() + at_, ahead_.end(), ends) - ahead_.begin();
    }
    if (at_end() || ahead_[at_] == '\n' || ahead_[at_] == '\0') fail("a string is not closed");
    if (ahead_[at_] == '"' && !escaped) return ahead_.substr(begin, at_++ - begin);
    escaped = !escaped && ahead_[at_] == '\\';
    has_escapes = has_escapes || escaped;
  }
}

std::string_view JsonScanner::take_word() {
  const size_t begin = at_;
  const auto is_part = [](char c) {
    return ascii::is_digit(c) || ascii::is_letter(c) || c == '.' || c == '-' || c == '+';
  };
  while (!at_end() && is_part(ahead_[at_])) ++at_;
  const std::string_view word = ahead_.substr(begin, at_ - begin);
  if (word != "null" && word != "true" && word != "false" && !is_number(word))
    fail("a value is missing, or is not quoted");
  return word;
}

void JsonScanner::append_key(std::string& out) {
  if (peek() != '"') fail("a key in double quotes is missing");
  append_scalar(out, false);
  if (!take(':')) fail("a colon is missing");
}

void JsonScanner::append_scalar(std::string& out, bool strict) {
  if (peek() != '"') {
    if (const std::string_view word = take_word(); word != "null") out += word;
    return;
  }
  bool has_escapes = false;
  std::string_view text = take_string(has_escapes);
  for (size_t at = 0; has_escapes && (at = text.find('\\')) != std::string_view::npos;) {
    out += text.substr(0, at);
    const size_t size = append_escape(text.substr(at), out);
    if (size == 0 && strict)
      throw Fault{"a string has an unknown escape; write \\\\ for a backslash"};
    if (size == 0) out += '\\';
    text.remove_prefix(at + std::max<size_t>(size, 1));
  }
  out += text;
}

void JsonScanner::skip_value(size_t depth) {
  const char first = peek();
  bool has_escapes = false;
  if (first == '"') {
    take_string(has_escapes);
  } else if (first != '{' && first != '[') {
    take_word();
  } else if (depth == kMaxNesting) {
    skip_deep_value();
  } else {
    for_each_item(first == '{' ? '}' : ']', [&] {
      if (first == '{') {
        if (peek() != '"') fail("a key in double quotes is missing");
        take_string(has_escapes);
        if (!take(':')) fail("a colon is missing");
      }
      skip_value(depth + 1);
    });
  }
}

// Counts brackets, so that the stack does not grow.
void JsonScanner::skip_deep_value() {
  size_t depth = 0;
  do {
    const char byte = peek();
    bool has_escapes = false;
    if (byte == 0) fail("a bracket is not closed");
    if (byte == '"') {
      take_string(has_escapes);
      continue;
    }
    depth += int{byte == '{' || byte == '['} - int{byte == '}' || byte == ']'};
    ++at_;
  } while (depth > 0);
}

void JsonScanner::take_line_end() {
  while (!at_end() && " \t\r"sv.contains(ahead_[at_])) ++at_;
  if (at_end() || ahead_[at_] != '\n') return;
  ++at_;
  ++lines_;
}

bool JsonScanner::skip_gap() {
  for (bool has_nul = false;;) {
    if (at_ == ahead_.size()) release();
    if (at_end()) return has_nul;
    const uint8_t byte = ahead_[at_];
    if (byte <= ' ' || byte == ',') {
      has_nul = has_nul || byte == 0;
      lines_ += byte == '\n';
      ++at_;
    } else if (has_ahead("//") || has_ahead("```")) {
      while (!at_end() && ahead_[at_] != '\n') ++at_;
    } else if (byte >= 0x80 && has_ahead(kByteOrderMark)) {
      at_ += kByteOrderMark.size();
    } else {
      release();
      return has_nul;
    }
  }
}

bool JsonScanner::find_next_record() {
  const size_t indent = column_;
  rewind();
  for (bool begins_line = false, after_nul = false;; ++at_) {
    if (at_ == ahead_.size()) release();
    if (at_end()) return false;
    const char byte = ahead_[at_];
    if (byte == '{' && (begins_line || after_nul)) {
      release();
      if (after_nul || column_ <= indent) return true;
    }
    lines_ += byte == '\n';
    begins_line = byte == '\n' || (begins_line && (byte == ' ' || byte == '\t'));
    after_nul = byte == '\0';
  }
}

void JsonScanner::release() {
  column_ = lines_ == 0 ? column_ + at_ : at_ - scanned().rfind('\n') - 1;
  start_.line += lines_;
  text_.skip(at_);
  ahead_.remove_prefix(at_);
  rewind();
}

}  // namespace catena
