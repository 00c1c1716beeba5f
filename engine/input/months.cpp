#include "engine/input/months.h"

#include <algorithm>
#include <charconv>
#include <ctime>
#include <format>
#include <optional>
#include <span>

#include "engine/text/ascii.h"
#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kMaxDateBytes = 64;

// Written for a date whose punctuation has become spaces and whose weekday is gone. Within a group
// every spelling is tried, to find those that disagree; the second serves only if the first fails.
constexpr const char* kWithDay[] = {"%Y %m %d",    "%d %b %Y",       "%b %d %Y",
                                    "%Y %b %d",    "%d %m %Y",       "%m %d %Y",
                                    "%b %d %T %Y", "%b %d %T %z %Y", "%b %d %T UTC %Y"};
constexpr const char* kWithoutDay[] = {"%Y %m", "%b %Y", "%m %Y"};

std::string month_of(const std::tm& time) {
  const int year = time.tm_year + 1900;
  if (year < 1000 || year > 2999 || time.tm_mon < 0) return {};
  return std::format("{}-{:02}", year, time.tm_mon + 1);
}

// Empty unless `format` fits. A number must not be cut in two, and `whole` allows no rest.
std::string parse(const std::string& date, const char* format, bool whole = false) {
  std::tm time{};
  time.tm_year = -1900;
  time.tm_mon = -1;
  const char* rest = strptime(date.c_str(), format, &time);
  if (rest == nullptr || ascii::is_digit(*rest) || (whole && *rest != '\0')) return {};
  return month_of(time);
}

// "1.5778368e9", as programs print a Unix time that they hold in floating point.
std::optional<double> in_scientific_notation(std::string_view date) {
  double value = 0;
  const auto [end, error] =
      std::from_chars(date.begin(), date.end(), value, std::chars_format::scientific);
  if (error != std::errc() || end != date.end() || !(value >= 1e8 && value < 9e18)) return {};
  return value;
}

// A time since 1970 in seconds, milliseconds, microseconds or nanoseconds. Its size tells which: as
// seconds, 10¹¹ would be the year 5138, and as milliseconds it is 1973.
std::string month_of_unix_time(std::string_view number) {
  std::time_t time = 0;
  if (std::from_chars(number.begin(), number.end(), time).ec != std::errc()) return {};
  if (const auto value = in_scientific_notation(number)) time = static_cast<std::time_t>(*value);
  while (time / 100'000'000'000 != 0) time /= 1000;
  std::tm utc{};
  return month_of(*gmtime_r(&time, &utc));
}

// `number` is "19870601", the same with a time of day, or a Unix time, and whatever follows.
std::string month_of_number(std::string_view number) {
  const size_t digits = std::min(number.find_first_not_of(kDigits), number.size());
  if (digits == 8 || digits == 14 || digits == 17) {
    return parse(
        std::format("{} {} {}", number.substr(0, 4), number.substr(4, 2), number.substr(6, 2)),
        "%Y %m %d");
  }
  // A year, month, day and hour, or the same with minutes, look like a Unix time.
  if ((digits == 10 || digits == 12) && number >= "19" && number < "21") return {};
  const bool is_unix_time = digits >= 9 && (digits % 3 == 0 || (digits % 3 == 1 && number < "3"));
  return is_unix_time ? month_of_unix_time(number) : "";
}

// "Thu, 26th-Feb-1987" as "26 Feb 1987".
std::string simplified(std::string_view date) {
  std::string text(date);
  std::tm ignored{};
  const char* after_day =
      ascii::is_digit(text[0]) ? nullptr : strptime(text.c_str(), "%a", &ignored);
  if (after_day != nullptr) text.erase(0, after_day - text.c_str());
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = std::string_view(text).substr(i);
    const bool zone = i >= 4 && rest.starts_with('-') && text[i - 4] == ':';
    if (!zone && std::string_view("-/.,").find(text[i]) != std::string_view::npos) text[i] = ' ';
    const auto ordinals = {"st", "nd", "rd", "th"};
    if (i > 0 && ascii::is_digit(text[i - 1]) &&
        std::ranges::any_of(ordinals, [&](const char* end) { return rest.starts_with(end); }))
      text.replace(i, 2, "  ");
  }
  return std::string(ascii::trimmed(text));
}

std::string month_by_any(std::string_view date, std::span<const char* const> formats, bool whole) {
  const std::string text = simplified(date);
  std::string month;
  for (const char* format : formats) {
    // Looking for a month's name is slow.
    if ((format[1] == 'b') == ascii::is_digit(text[0])) continue;
    const std::string other = parse(text, format, whole);
    if (month.empty()) month = other;
    if (!other.empty() && other != month)
      throw Error(
          "the date \"{0}\" could be in {1} or {2}; say which with {4}, as in %d{3}%m{3}%Y or "
          "%m{3}%d{3}%Y",
          date, month, other, date[date.find_first_not_of(kDigits)], option_name("date-format"));
  }
  return month;
}

// The month that begins `text`: "1987-06", "1987_06", "1987/06" or "19870601".
std::string leading_month(std::string_view text) {
  if (!text.starts_with("1") && !text.starts_with("20")) return {};
  const size_t digits = std::min(text.find_first_not_of(kDigits), text.size());
  if (digits == 8) return month_of_number(text.substr(0, 8));
  if (digits != 4 || text.size() < 7 || !ascii::is_digit(text[6])) return {};
  const char separator = text[4];
  if (std::string_view("-_./").find(separator) == std::string_view::npos) return {};
  return parse(std::string(text.substr(0, 8)), std::format("%Y{}%m", separator).c_str());
}

}  // namespace

std::string month_of_date(std::string_view date, const std::string& format) {
  date = ascii::trimmed(date).substr(0, kMaxDateBytes);
  if (!format.empty()) {
    const size_t unix_at = format.find("%s");  // which strptime() would read in local time
    std::string month = unix_at == std::string::npos
                            ? parse(std::string(date), format.c_str())
                            : month_of_unix_time(date.substr(std::min(unix_at, date.size())));
    if (month.empty())
      throw Error("the date \"{}\" gives no year and month under {} {}", date,
                  option_name("date-format"), format);
    return month;
  }
  if (in_scientific_notation(date)) return month_of_date(date, "%s");
  const std::string_view digits = date.substr(0, date.find_first_not_of(kDigits));
  std::string month =
      digits.size() > 4 ? month_of_number(date) : month_by_any(date, kWithDay, false);
  if (month.empty() && digits.size() <= 4) month = month_by_any(date, kWithoutDay, true);
  if (month.empty())
    throw Error(
        "cannot tell the year and month of \"{}\"; spell out the form of the dates with {}, as in "
        "%d/%m/%y",
        date, option_name("date-format"));
  return month;
}

std::string month_of_path(std::string_view path) {
  std::string month;
  bool same_part = false;
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] == '/') same_part = false;
    if (i > 0 && ascii::is_digit(path[i - 1])) continue;
    const std::string other = leading_month(path.substr(i));
    if (other.empty()) continue;
    month = same_part && other != month ? "" : other;
    same_part = true;
  }
  return month;
}

void fail_unknown_month(std::string_view file) {
  throw Error("{}: its month is unknown; name the file like 1987-06.txt, or give {} and {}", file,
              option_name("field"), option_name("date-field"));
}

MonthList::MonthList(std::string_view option, std::string_view list) {
  const auto month = [&](std::string_view text) {
    text = ascii::trimmed(text);
    std::string parsed = parse(std::string(text), "%Y-%m", true);
    if (parsed.empty())
      throw UsageError("{}: \"{}\" is no month; write a list such as 1987-02..1987-04,1987-10",
                       option, text);
    return parsed;
  };
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(list.size(), item.size() + 1));
    const size_t dots = item.find("..");
    const auto& [first, last] =
        ranges_.emplace_back(month(item.substr(0, dots)),
                             month(dots == std::string_view::npos ? item : item.substr(dots + 2)));
    if (first > last)
      throw UsageError("{}: {} runs backwards; put the earlier month first", option, item);
  }
}

bool MonthList::contains(std::string_view month) const {
  return std::ranges::any_of(
      ranges_, [&](const auto& range) { return range.first <= month && month <= range.second; });
}

}  // namespace catena
