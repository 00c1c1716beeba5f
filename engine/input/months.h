#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/names.h"

// A month is a string such as "1987-06", so months sort by time.
namespace catena {

// The month of a date, whatever follows the date. `format` is a strptime(3) pattern; if it is
// empty, the usual spellings are tried. Throws if none fits, or if two fit and disagree.
std::string month_of_date(std::string_view date, const std::string& format);

// The month in "1987-06.txt", "news/19870601.zip" or "1987/06/a.txt". The part of the path nearest
// the file decides. Empty if there is none, or if that part names two.
std::string month_of_path(std::string_view path);

// For a file whose month is needed and not known.
[[noreturn]] void fail_unknown_month(std::string_view file);

// A list such as "1987-02..1987-04,1987-10".
class MonthList {
 public:
  // Throws a UsageError that names `option`.
  MonthList(std::string_view option, std::string_view list);

  bool empty() const { return ranges_.empty(); }
  bool contains(std::string_view month) const;

 private:
  std::vector<std::pair<std::string, std::string>> ranges_;
};

// What --months and --skip-months let through.
class MonthSelection {
 public:
  MonthSelection(std::string_view wanted, std::string_view skipped)
      : wanted_(option_name("months"), wanted), skipped_(option_name("skip-months"), skipped) {}

  bool is_active() const { return !wanted_.empty() || !skipped_.empty(); }
  bool admits(std::string_view month) const {
    return (wanted_.empty() || wanted_.contains(month)) && !skipped_.contains(month);
  }

 private:
  MonthList wanted_;
  MonthList skipped_;
};

}  // namespace catena
