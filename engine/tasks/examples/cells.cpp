#include "engine/tasks/examples/cells.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <format>

#include "engine/text/ascii.h"
#include "engine/text/utf8.h"
#include "engine/text/words.h"

namespace catena::tasks {
namespace {

size_t count_words(std::string_view text) {
  size_t words = std::ranges::count(text, ' ') + 1, unspaced_letters = 0;
  for (Character each{}; !text.empty(); text.remove_prefix(each.size)) {
    each = first_character(text);
    unspaced_letters += letter_of(each.code) == Letter::kWhole;
  }
  return words + unspaced_letters / 3;
}

}  // namespace

std::string number_complaint(std::string_view text) {
  if (text.empty()) return "the value is missing";
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end()) return excerpt(text) + " is not a number";
  if (!std::isfinite(value)) return excerpt(text) + " is not a finite number";
  return std::format("{} is out of range (the limit is ±{:g})", excerpt(text), kLargestValue);
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 40;
  const size_t shown = std::min(kShown, text.find('\0'));  // a NUL would end the message
  return std::format("\"{}{}\"", text.substr(0, shown), text.size() > shown ? "..." : "");
}

std::string in_plain_signs(std::string_view text) {
  std::string plain;
  for (Character each{}; !text.empty(); text.remove_prefix(each.size)) {
    each = first_character(text);
    if (each.code >= 0xff01 && each.code <= 0xff5e) {
      plain += static_cast<char>(each.code - 0xfee0);
    } else if (each.code == 0x2212) {
      plain += '-';
    } else if (each.code == 0x200b || each.code == 0xfeff || u_isUWhiteSpace(each.code) != 0) {
      plain += ' ';
    } else {
      plain += text.substr(0, each.size);
    }
  }
  return plain;
}

bool is_missing(std::string_view cell) {
  constexpr std::string_view kSpellings[] = {"",    "na",   "n/a",  "n.a.", "#n/a", "<na>",
                                             "nan", "-nan", "null", "none", "\\n",  "?",
                                             "-",   "--",   ".",    "–",    "—"};
  return std::ranges::any_of(kSpellings,
                             [&](auto no) { return ascii::equal_ignoring_case(cell, no); });
}

bool resembles_number(std::string_view cell) {
  const std::string plain = in_plain_signs(cell);
  for (const char* word : {"inf", "-inf", "infinity", "-infinity"})
    if (ascii::equal_ignoring_case(plain, word)) return true;
  bool has_digit = false;
  for (std::string_view rest = plain; !rest.empty();
       rest.remove_prefix(first_character(rest).size)) {
    const int32_t code = first_character(rest).code;
    has_digit = has_digit || ascii::is_digit(rest[0]);
    const bool is_sign =
        std::string_view(".,'’+-%() ").contains(rest.substr(0, first_character(rest).size)) ||
        u_charType(code) == U_CURRENCY_SYMBOL;
    if (!is_sign && !ascii::is_digit(rest[0]) && !(has_digit && ascii::lower(rest[0]) == 'e'))
      return false;
  }
  return has_digit;
}

void ColumnSample::add(std::string_view cell) {
  if (is_missing(cell)) return;
  // "12 kg" and "$3" are counted with the numbers, and so refused rather than taken for names.
  std::string_view unit = cell;
  const bool has_unit = take_number(unit) && unit.starts_with(' ') && unit.size() <= 5;
  if (has_unit || resembles_number(cell)) {
    ++numbers_;
    return;
  }
  const size_t words = count_words(cell);
  ++others_;
  words_ += words;
  has_prose_ = has_prose_ || cell.size() > 80 || words > 5;
  distinct_.insert(cell);
}

ColumnKind ColumnSample::kind() const {
  if (numbers_ + others_ == 0) return ColumnKind::empty;
  if (numbers_ >= others_) return ColumnKind::number;
  // Names repeat, and have few words.
  const bool is_varied = 2 * distinct_.size() > others_ || distinct_.size() > 100;
  return has_prose_ || (is_varied && words_ >= 2 * others_) ? ColumnKind::text : ColumnKind::choice;
}

}  // namespace catena::tasks
