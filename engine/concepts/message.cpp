#include "engine/concepts/message.h"

#include <algorithm>
#include <array>

#include "engine/concepts/log_line.h"
#include "engine/text/ascii.h"

namespace catena {
namespace {

// The best first.
constexpr std::array<std::string_view, 6> kMessageKeys{"msg", "message", "event",
                                                       "log", "text",    "body"};

// The value of the key at tokens[key].
MessageSpan value_of(LogTokens tokens, size_t key) {
  const size_t begin = key + (tokens[key + 1].is('=') ? 2 : 3);
  const bool is_quoted = begin < tokens.size() && tokens[begin].is('"');
  for (size_t at = begin + 1; at + 1 < tokens.size(); ++at) {
    const bool field_follows = tokens[at + 1].is(',') || tokens[at + 1].is('}') ||
                               (tokens[at + 1].spaced && is_key(tokens, at + 1));
    if (is_quoted ? tokens[at].is('"') && !tokens[at - 1].text.ends_with('\\') && field_follows
                  : is_key(tokens, at))
      return {begin, at, true};
  }
  return {begin, tokens.size(), true};
}

bool is_level(const LogToken& token) {
  constexpr std::array kLevels{"TRACE", "DEBUG",   "INFO",  "NOTICE",
                               "WARN",  "WARNING", "ERROR", "FATAL"};
  return std::ranges::contains(kLevels, token.text);
}

// Up to the level, if a value and no more than three words lead to it.
size_t size_up_to_level(LogTokens tokens) {
  if (tokens.empty() ||
      std::ranges::none_of(tokens.first(std::min<size_t>(2, tokens.size())), &LogToken::is_slot))
    return 0;
  for (size_t at = 0, words = 0; at < tokens.size() && words <= 3 && !tokens[at].is(':'); ++at) {
    if (is_level(tokens[at])) return tokens[at].spaced ? at : 0;
    words += tokens[at].is_word() ? 1 : 0;
  }
  return 0;
}

// A header has a value, and is made of values, words in capitals, groups in brackets, and at most
// one other word after the level. It ends after one of these or a separator, and at the latest
// after ": ".
size_t header_size(LogTokens tokens) {
  size_t size = 0, depth = 0, plain_words = 0;
  bool has_value = false, has_word = false;
  const size_t level = size_up_to_level(tokens);
  for (size_t at = 0; at < tokens.size(); ++at) {
    const LogToken& token = tokens[at];
    const bool space_follows = at + 1 == tokens.size() || tokens[at + 1].spaced;
    bool ends_part = false;
    has_value |= token.is_slot();
    has_word |= token.is_word() || token.words > 0;
    if (token.is('[') || token.is('(')) {
      ++depth;
    } else if (token.is(']') || token.is(')')) {
      depth -= depth > 0 ? 1 : 0;
      ends_part = depth == 0 && token.is(']');
    } else if (depth > 0 || at < level) {
      continue;
    } else if (token.is_word()) {
      ends_part = plain_words == 0 && is_capitals(token.text) && space_follows;
      if (!ends_part && ++plain_words > 1) break;
    } else if (token.is('"')) {
      break;
    } else if (token.is(':') && space_follows) {
      return has_value ? at + 1 : size;
    } else {
      ends_part = token.is('|') || (token.is('-') && token.spaced && space_follows) ||
                  (token.is_slot() && !has_word);
    }
    if (ends_part && has_value) size = at + 1;
  }
  return size;
}

}  // namespace

bool is_key(LogTokens tokens, size_t at) {
  return at + 2 < tokens.size() && tokens[at].is_word() &&
         (tokens[at + 1].is('=') || (tokens[at + 1].is('"') && tokens[at + 2].is(':')));
}

MessageSpan find_message(LogTokens tokens) {
  const size_t header = !tokens.empty() && tokens[0].is('{') ? 0 : header_size(tokens);
  // In free text, a key is just part of the message.
  const auto first_word = std::ranges::find_if(tokens.subspan(header), &LogToken::is_word);
  const size_t start = header + (first_word - tokens.subspan(header).begin());
  if (is_key(tokens, start)) {
    for (const std::string_view key : kMessageKeys)
      for (size_t at = start; at < tokens.size(); ++at)
        if (is_key(tokens, at) && ascii::equal_ignoring_case(tokens[at].text, key))
          return value_of(tokens, at);
  }
  return {header, tokens.size()};
}

}  // namespace catena
