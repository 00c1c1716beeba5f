#include "tools/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <format>
#include <nlohmann/json.hpp>

#include "engine/text/utf8.h"
#include "store/error.h"

namespace catena {
namespace {

[[noreturn]] void fail_output() {
  if (errno == EPIPE) {
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  }
  throw Error("standard output: {}", std::strerror(errno));
}

// Whether a terminal, browser or spreadsheet may act on a character instead of showing it: C0, DEL
// and C1, Unicode's Bidi_Control characters, and its line and paragraph separators.
bool is_control(int32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || (code | 1) == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string escaped(std::string_view text, bool for_quotes) {
  std::string out;
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  while (!text.empty()) {
    if (const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin(); plain > 0) {
      out += text.substr(0, plain);
      text.remove_prefix(plain);
      continue;
    }
    const auto [code, size] = first_character(text);
    if (code == '\n') {
      out += "\\n";
    } else if (code == '\t') {
      out += "\\t";
    } else if (code == '\r') {
      out += "\\r";
    } else if (code < 0 || is_control(code) ||
               (code | 1) == 0xffff) {  // XML has no U+FFFE or U+FFFF
      for (const uint8_t byte : text.substr(0, size)) out += std::format("\\x{:02x}", byte);
    } else {
      if (for_quotes && (code == '"' || code == '\\')) out += '\\';
      out += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return out;
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && fwrite_unlocked(text.data(), 1, text.size(), stdout) != text.size())
    fail_output();
}

void print_line(std::string_view text) {
  print(text);
  print("\n");
}

std::string dump(const Json& value) {
  // JSON demands escapes only below U+0020, and the library writes no others.
  std::string json = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (std::ranges::none_of(json, [](uint8_t byte) { return byte >= 0x7f; })) return json;
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; at < json.size();) {
    const auto [code, size] = first_character(std::string_view(json).substr(at));
    if (is_control(code)) {
      out.append(json, copied, at - copied) += std::format("\\u{:04x}", code);
      copied = at + size;
    }
    at += size;
  }
  return copied == 0 ? std::move(json) : std::move(out.append(json, copied));
}

void print_json(const Json& value) { print_line(dump(value)); }

void flush_output() {
  if (std::fflush(stdout) != 0) fail_output();
}

bool output_is_terminal() { return isatty(STDOUT_FILENO) == 1; }

std::string printable(std::string_view text) { return escaped(text, false); }

std::string in_quotes(std::string_view text) { return '"' + escaped(text, true) + '"'; }

std::string as_markup(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += std::format("&#{};", int{c});
    }
  }
  return out;
}

std::string in_hex(std::string_view text) {
  std::string hex;
  for (const uint8_t byte : text) hex += std::format("{:02x}", byte);
  return hex;
}

Json text_json(std::string_view text) {
  Json value = {{"text", text}};
  if (!is_utf8(text)) value["hex"] = in_hex(text);
  return value;
}

}  // namespace catena
