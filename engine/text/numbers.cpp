#include "engine/text/numbers.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <format>

#include "store/error.h"

namespace catena {
namespace {

constexpr std::string_view kSizeUnits = "KMGT";

template <class Number>
Number parse_number(std::string_view what, std::string_view text, Number least, Number most) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc{} && end == text.end() && value >= least && value <= most) return value;
  throw UsageError("{} takes a {}number from {} to {}, not '{}'", what,
                   std::is_integral_v<Number> ? "whole " : "", least, most, text);
}

}  // namespace

uint64_t parse_integer(std::string_view what, std::string_view text, uint64_t least,
                       uint64_t most) {
  return parse_number(what, text, least, most);
}

double parse_real(std::string_view what, std::string_view text, double least, double most) {
  return parse_number(what, text, least, most);
}

uint64_t parse_size(std::string_view what, std::string_view text, uint64_t least, uint64_t most) {
  double bytes = NAN;
  std::string unit(std::from_chars(text.begin(), text.end(), bytes).ptr, text.end());
  std::erase(unit, ' ');
  for (char& letter : unit)
    if (letter >= 'a' && letter <= 'z') letter += 'A' - 'a';
  if (const size_t power = kSizeUnits.find(unit[0]); power != kSizeUnits.npos) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1).starts_with('I') ? 2 : 1);
  }
  if ((unit.empty() || unit == "B") && bytes >= least && bytes <= most) return bytes;
  throw UsageError("{} takes a size from {} to {}, such as 500M or 4G, not '{}'", what,
                   size_text(least), size_text(most), text);
}

std::string size_text(uint64_t bytes) {
  const size_t power = std::min<size_t>(std::countr_zero(bytes) / 10, kSizeUnits.size());
  if (bytes == 0 || power == 0) return std::to_string(bytes);
  return std::format("{}{}", bytes >> 10 * power, kSizeUnits[power - 1]);
}

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace catena
