#include "engine/concepts/log_line.h"

#include <array>
#include <bit>

#include "engine/text/ascii.h"
#include "engine/text/utf8.h"
#include "engine/text/words.h"

namespace catena {
namespace {

using Kind = LogToken::Kind;
constexpr size_t kNone = SIZE_MAX;

// What a byte can be. A field is a run of letters, digits and the signs that join them.
enum : uint8_t {
  kDigit = 1,
  kHexLetter = 2,
  kOtherLetter = 4,
  kJoiner = 8,
  kSlash = 16,
  kDot = 32,
  kWide = 64,
  kSpace = 128,
  kLetter = kHexLetter | kOtherLetter,
  kInField = kDigit | kLetter | kJoiner | kSlash,
};

constexpr auto kClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int byte = 0; byte < 256; ++byte) {
    const auto c = static_cast<char>(byte);
    if (byte >= 0x80) classes[byte] = kWide;
    if (ascii::is_digit(c)) classes[byte] = kDigit;
    if (ascii::is_letter(c)) classes[byte] = ascii::lower(c) <= 'f' ? kHexLetter : kOtherLetter;
    if (std::string_view("-_@$+~").contains(c)) classes[byte] = kJoiner;
    if (ascii::kSpace.contains(c)) classes[byte] = kSpace;
  }
  classes['/'] = classes['\\'] = kSlash;
  classes['.'] = kDot;
  return classes;
}();

uint8_t class_of(char byte) { return kClasses[static_cast<uint8_t>(byte)]; }

bool is_made_of(std::string_view text, uint8_t classes) {
  return std::ranges::all_of(text, [&](char byte) { return (class_of(byte) & classes) != 0; });
}

// `list` has a space before and after each word.
bool is_among(std::string_view word, std::string_view list) {
  for (size_t at = 1; (at = list.find(word, at)) != kNone; ++at)
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  return false;
}

bool is_unit(std::string_view word) {
  if (word.size() > 3) return word == "secs" || word == "msec" || word == "usec";
  if (word.back() == 'B') return word.size() == 1 || std::string_view("kKMGTP").contains(word[0]);
  if (word.back() == 's') return word.size() == 1 || is_among(word, " ms us ns µs ");
  return word == "sec" || word == "min";
}

bool is_month_or_day(std::string_view word) {
  return word.size() >= 3 && word[0] <= 'Z' &&
         is_among(word,
                  " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun"
                  " January February March April June July August September October November"
                  " December Monday Tuesday Wednesday Thursday Friday Saturday Sunday ");
}

// "PM", "UTC", "CEST"
bool follows_time(std::string_view word) {
  return word == "AM" || word == "PM" || word == "UTC" ||
         (word.size() >= 3 && word.size() <= 4 && is_capitals(word) &&
          (word.ends_with("ST") || word.ends_with("DT") || is_among(word, " GMT CET EET WET ")) &&
          !is_among(word, " POST TEST HOST LIST LAST LOST "));
}

bool begins_with_clock(std::string_view text) {
  const size_t colon = text.size() > 1 && text[1] == ':' ? 1 : 2;
  return text.size() >= colon + 3 && text[colon] == ':' && ascii::is_digit(text[0]) &&
         ascii::is_digit(text[colon - 1]) && is_made_of(text.substr(colon + 1, 2), kDigit);
}

// A long identifier with one number in it, such as "parse_utf8_header", is wording.
bool is_wording(std::string_view field) {
  if (field.size() < 14) return false;
  size_t digits = 0, runs = 0;
  for (size_t i = 0; i < field.size() && runs < 2; ++i) {
    if (!ascii::is_digit(field[i])) continue;
    ++digits;
    runs += i == 0 || !ascii::is_digit(field[i - 1]);
  }
  const bool is_host = field.contains('.') && std::ranges::equal(field, field, {}, ascii::lower);
  return runs == 1 && 4 * digits <= field.size() && ascii::is_letter(field.back()) &&
         !field.contains('-') && !is_host;
}

// "eth0", "SOCKS5": it may vary, but it is as much a word as a number.
bool is_label(std::string_view value) {
  if (!ascii::is_letter(value[0])) return false;
  const size_t letters = value.find_last_not_of("0123456789") + 1;
  return letters >= 2 && value.size() - letters <= 2 &&
         is_made_of(value.substr(0, letters), kLetter);
}

bool is_literal(std::string_view word) {
  return word.size() >= 4 && word.size() <= 5 &&
         (word == "true" || word == "false" || word == "null" || word == "True" || word == "False");
}

const char* end_of_path(const char* at, const char* end) {
  while (at < end && class_of(*at) != kSpace && !std::string_view("\"',;()[]<>{}|").contains(*at))
    ++at;
  while (at[-1] == ':' || at[-1] == '.') --at;
  return at;
}

}  // namespace

void LogLine::assign(std::string_view text) {
  text_ = text = text.substr(0, text.find_last_not_of(ascii::kSpace) + 1);
  tokens_.clear();
  time_ = kNone;
  const char* at = text.data();
  const char* const end = at + std::min(text.size(), kMaxLogLineBytes);
  bool spaced = false;
  while (at < end && tokens_.size() < kMaxLogTokens - 1) {
    if (class_of(*at) == kSpace) {
      spaced = true;
      ++at;
      continue;
    }
    at = add_field(at, end, spaced);
    spaced = false;
  }
  if (at < text.data() + text.size()) add_value({at, text.data() + text.size()}, spaced);
  find_host();

  uint64_t form = 0;
  for (const LogToken& token : tokens_)
    form = (std::rotl(form, 23) ^
            (uint64_t{token.hash} << 3 | token.values << 2 | token.spaced << 1 | 1)) *
           0x9e3779b97f4a7c15;
  form_ = form;
}

// Adds the token that starts at `begin`, and returns its end.
const char* LogLine::add_field(const char* begin, const char* end, bool spaced) {
  const char* at = begin;
  uint8_t seen = 0;
  for (;;) {
    for (uint8_t next = 0; at < end && ((next = class_of(*at)) & kInField) != 0; ++at) seen |= next;
    if (at == end) break;
    if (class_of(*at) == kWide) {
      const Character wide = first_character({at, end});
      const Letter letter = wide.code < 0 ? Letter::kPart : letter_of(wide.code);
      if (letter == Letter::kPart) {
        seen |= kOtherLetter;
        at += wide.size;
        continue;
      }
      if (at > begin) break;
      add_word({at, wide.size}, letter == Letter::kWhole ? Kind::kWord : Kind::kSign, spaced);
      return at + wide.size;
    }
    // A dot or an apostrophe joins only what stands on both sides of it.
    const uint8_t after = at + 1 < end && at > begin ? class_of(at[1]) : 0;
    if (*at == '.' && (after & kInField) != 0) {
      seen |= kDot;
    } else if (*at != '\'' || (after & kLetter) == 0 || (seen & ~kLetter) != 0) {
      break;
    }
    ++at;
  }

  if ((seen & (kDigit | kLetter)) == 0) {
    at = std::max(at, begin + 1);
    add_word({begin, at}, Kind::kSign, spaced);
    return at;
  }
  const std::string_view field(begin, at), rest(at, end);
  if (((seen & kSlash) != 0 &&
       (class_of(*begin) == kSlash || (seen & kDot) != 0 || std::ranges::count(field, '/') > 1)) ||
      rest.starts_with("://") || (field.size() == 1 && rest.starts_with(":\\"))) {
    at = end_of_path(at, end);
    add_value({begin, at}, spaced);
  } else if ((seen & kDigit) != 0 ? !is_wording(field)
                                  : (seen == kHexLetter && field.size() >= 8) ||
                                        ((seen & kDot) != 0 && field.contains('@'))) {
    // The parts of a time are taken at once, since nearly every line has one.
    while (end - at > 1 && *at == ':' && ascii::is_digit(at[1]))
      for (++at; at < end && ((class_of(*at) & kInField) != 0 ||
                              (*at == '.' && end - at > 1 && ascii::is_digit(at[1])));)
        ++at;
    add_value({begin, at}, spaced);
  } else if (is_literal(field)) {
    add_value(field, spaced);
  } else {
    add_word(field, (seen & ~kLetter) != 0 ? Kind::kName : Kind::kWord, spaced);
  }
  return at;
}

void LogLine::add_word(std::string_view text, Kind kind, bool spaced) {
  if (kind == Kind::kSign && text.size() == 1) {
    tokens_.push_back({text, static_cast<uint8_t>(text[0]), kind, spaced});
    return;
  }
  const size_t size = tokens_.size();
  if (kind == Kind::kWord && text.size() <= 4 && size > 0) {
    const LogToken& last = tokens_.back();
    if (last.is_slot() && ascii::is_digit(last.text.back())) {
      if (last.text.contains(':') && follows_time(text)) {
        tokens_.push_back({text});
        return join_last(2);
      }
      if (is_unit(text)) kind = Kind::kSign;
    } else if (!spaced && size > 1 && last.is(':') && !last.spaced && tokens_[size - 2].is_slot() &&
               is_made_of(text, kHexLetter)) {
      return add_value(text, false);
    }
  }
  const uint32_t hash = kind == Kind::kSign && text.size() == 1 ? text[0] : hash_of_word(text);
  tokens_.push_back({text, hash, kind, spaced});
}

void LogLine::add_value(std::string_view text, bool spaced) {
  tokens_.push_back({.text = text, .spaced = spaced, .values = !is_label(text)});
  const size_t size = tokens_.size();
  if (size > 2 && !spaced) {
    join_across_colon();
    // The fraction of a second
    if (size == time_ + 3 && size == tokens_.size() && tokens_[size - 2].is(',') &&
        text.size() == 3)
      join_last(3);
  }
  if (begins_with_clock(text)) {
    join_date();
    time_ = std::min(time_, tokens_.size() - 1);
  } else if (text.size() > 13 && text[10] == 'T' && begins_with_clock(text.substr(11))) {
    time_ = std::min(time_, tokens_.size() - 1);
  }
}

// Makes one value of the last tokens.
void LogLine::join_last(size_t count) {
  const LogToken first = tokens_[tokens_.size() - count], last = tokens_.back();
  tokens_.resize(tokens_.size() - count + 1);
  tokens_.back() = {.text = {first.text.data(), last.text.data() + last.text.size()},
                    .spaced = first.spaced,
                    .values = 1};
  if (time_ != kNone) time_ = std::min(time_, tokens_.size() - 1);
}

// "example.org:443", "fe80::1", "ab:cd:12"
void LogLine::join_across_colon() {
  for (;;) {
    size_t colons = 0;
    const auto before = [&]() -> const LogToken& { return tokens_[tokens_.size() - 2 - colons]; };
    while (colons + 2 < tokens_.size() && before().is(':') && !before().spaced) ++colons;
    if (colons == 0 || colons > 2 || tokens_.back().spaced) return;
    const std::string_view left = before().text;
    const bool is_host = before().kind == Kind::kName && left.contains('.') &&
                         is_made_of(tokens_.back().text, kDigit);
    const bool is_hex = (left.size() == 2 || left.size() == 4) && is_made_of(left, kHexLetter);
    if (!before().is_slot() && !is_host && !is_hex) return;
    join_last(colons + 2);
  }
}

// Joins a time of day to the date before it.
void LogLine::join_date() {
  const size_t clock = tokens_.size() - 1;
  size_t first = clock;
  bool has_day = false;
  for (size_t at = clock; at-- > 0 && clock - at <= 6;) {
    const LogToken& token = tokens_[at];
    if (token.is_slot() && token.text.size() <= 4 && is_made_of(token.text, kDigit | kDot)) {
      has_day = true;
    } else if (token.is_slot()) {
      if (at + 1 == clock && token.text.size() <= 11 && ascii::is_digit(token.text[0]) &&
          is_made_of(token.text, kDigit | kJoiner | kSlash))
        first = at;
      break;
    } else if (has_day && token.is_word() &&
               // At the start of a line, a short word there is a month in some language.
               (is_month_or_day(token.text) ||
                (first == clock && (at == 0 || (at == 1 && !tokens_[0].is_word())) &&
                 token.text.size() <= 6 && !is_capitals(token.text)))) {
      first = at;
    } else if (!token.is(',') && !token.is('.')) {
      break;
    }
  }
  if (first < clock) join_last(clock - first + 1);
}

// Syslog puts the host between the time and "program:" or "program[pid]:".
void LogLine::find_host() {
  if (time_ > 6 || time_ + 4 > tokens_.size()) return;
  LogToken& host = tokens_[time_ + 1];
  if (!host.is_word() || !tokens_[time_ + 2].spaced || is_capitals(host.text)) return;
  const std::string_view time = tokens_[time_].text;
  const LogTokens tag =
      tokens().subspan(time_ + 3, std::min<size_t>(8, tokens_.size() - time_ - 3));
  const bool has_pid = tag.size() > 3 && tag[0].is('[') && tag[2].is(']') && tag[3].is(':');
  const bool has_colon = std::ranges::any_of(tag, [](const LogToken& t) { return t.is(':'); });
  const bool has_zone = time.size() > 20 && time.find_first_of("+-", 19) != kNone;
  if ((has_pid || (has_colon && !ascii::is_digit(time[0])) || (has_zone && tag[0].is(':'))) &&
      !is_alarming(host.text))
    host = {.text = host.text, .spaced = host.spaced, .values = 1};
}

bool is_capitals(std::string_view word) {
  return !word.empty() &&
         std::ranges::all_of(word, [](char c) { return (c >= 'A' && c <= 'Z') || c == '_'; });
}

int alarm_level(std::string_view word) {
  if (names_an_exception(word)) return 1;
  if (word.size() < 3 || word.size() > 9) return 0;
  std::string lower(word);
  std::ranges::transform(lower, lower.begin(), ascii::lower);
  if (is_among(lower, " fatal panic crit emerg segfault crashed ") || word == "CRITICAL") return 2;
  return is_among(lower,
                  " err error severe alert fail failed failure denied refused killed"
                  " aborted ")
             ? 1
             : 0;
}

}  // namespace catena
