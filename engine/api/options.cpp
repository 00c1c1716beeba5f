#include "engine/api/options.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include "engine/text/numbers.h"
#include "store/error.h"
#include "store/names.h"
#include "store/strings.h"

namespace catena {
namespace {

Option input_option(const char* name, std::string& value, const char* value_name,
                    const char* help) {
  return {name, value_name, help, [&value](std::string_view text) { value = text; }, "Input"};
}

}  // namespace

Option switch_option(const std::string& name, bool& value, const std::string& help) {
  return {name, "", help, [&value](std::string_view text) { value = text == "true"; }};
}

Option count_option(const std::string& name, uint32_t& value, uint32_t most,
                    const std::string& help) {
  return {name, "N", help, [name, &value, most](std::string_view text) {
            value = parse_integer(option_name(name), text, 1, most);
          }};
}

Option threads_option(uint32_t& threads) {
  threads = std::max(std::thread::hardware_concurrency(), 1U);
  return count_option("threads", threads, 1024,
                      "Threads to use, at most; the results are the same [all processors]");
}

std::vector<Option> record_options(InputOptions& reading, const std::string& field_help) {
  Option bytes = switch_option("bytes", reading.bytes,
                               "Take the input untouched: no decoding, no CRLF folding");
  Option skip_bad = switch_option("skip-bad", reading.skip_bad,
                                  "Go past malformed records, and say how many there were");
  bytes.group = skip_bad.group = "Input";
  const auto set_columns = [&reading](std::string_view list) {
    for (const auto name : std::views::split(list, ','))
      reading.columns.emplace_back(std::from_range, name);
  };
  return {bytes,
          input_option("encoding", reading.encoding, "NAME",
                       "Encoding of files with no byte-order mark, such as latin1 [UTF-8]"),
          {.name = "field",
           .value_name = "NAME",
           .help = field_help + "; may be repeated",
           .set = [&reading](std::string_view name) { reading.fields.emplace_back(name); },
           .group = "Input",
           .repeats = true},
          {.name = "columns",
           .value_name = "NAME,...",
           .help = "The names of the columns of a table that has no header",
           .set = set_columns,
           .group = "Input",
           .repeats = true},
          skip_bad};
}

std::vector<Option> input_options(InputOptions& reading) {
  std::vector<Option> options = record_options(
      reading,
      "Read records, and take their text from this XML or SGML element, JSON key or CSV column");
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    options.push_back(input_option(name, value, type, help));
  };
  add("date-field", reading.date_field, "NAME",
      "The field or attribute that dates a record [the file's name, as in 1987-06.txt]");
  add("date-format", reading.date_format, "FORMAT",
      "How dates are written, where that is in doubt: %d/%m/%Y, %m/%d/%y (see strptime)");
  add("months", reading.months, "LIST", "Read only these months: 1987-02..1987-04,1987-10");
  add("skip-months", reading.skip_months, "LIST", "Read all but these months");
  return options;
}

void set_options(std::span<const Option> options, const OptionValues& values) {
  for (const auto& [name, given] : values) {
    const auto option = std::ranges::find(options, name, &Option::name);
    if (option == options.end()) {
      const auto spelled = [](const Option& each) { return option_name(each.name); };
      throw UsageError("there is no option {}; there are {}", option_name(name),
                       joined(options | std::views::transform(spelled)));
    }
    if (!option->repeats && std::ranges::count(std::views::keys(values), name) > 1)
      throw UsageError("{} takes only one value", option_name(name));
    const bool is_switch = option->value_name.empty();
    if (!is_switch && given.empty()) throw UsageError("{} needs a value", option_name(name));
    const std::string value = given.empty() ? "true" : given;
    const auto choices = is_switch ? std::vector<std::string>{"true", "false"} : option->choices;
    if (!choices.empty() && !std::ranges::contains(choices, value))
      throw UsageError("{} takes {}, not '{}'", option_name(name), joined(choices, " or "), value);
    option->set(value);
  }
}

uint32_t checked_count(std::string_view name, int64_t value, uint32_t most) {
  if (value >= 1 && value <= most) return value;
  throw UsageError("{} takes a whole number from 1 to {}, not {}", option_name(name), most, value);
}

}  // namespace catena
