#include "tools/catlog/rows.h"

#include <charconv>
#include <format>
#include <nlohmann/json.hpp>

#include "tools/cli/log_views.h"
#include "tools/cli/output.h"

namespace catena {
namespace {

constexpr size_t kTraceLinesShown = 4;

// Whether every byte stands for itself, both in JSON and on a terminal.
bool is_plain(std::string_view text) {
  bool plain = true;
  for (const char byte : text) plain &= (byte >= ' ') & (byte <= '~') & (byte != '\\');
  return plain;
}

void append_number(std::string& row, uint64_t number) {
  std::array<char, 20> digits{};
  row.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void append_json(std::string& row, std::string_view text) {
  if (!is_plain(text)) {
    row += dump(text);
    return;
  }
  row += '"';
  for (size_t quote = 0; (quote = text.find('"')) != text.npos; text.remove_prefix(quote + 1))
    row.append(text.substr(0, quote)).append("\\\"");
  row.append(text) += '"';
}

void append_text(std::string& row, std::string_view text) {
  is_plain(text) ? row += text : row += printable(text);
}

std::string place_of(const Finding& finding, bool names_files) {
  const std::string file = names_files ? printable(finding.file) + ", " : "";
  if (finding.last_file != finding.file)
    return std::format("{}line {} to {}, line {}", file, finding.first_line,
                       printable(finding.last_file), finding.last_line);
  if (finding.last_line == finding.first_line)
    return std::format("{}line {}", file, finding.first_line);
  return std::format("{}lines {} to {}", file, finding.first_line, finding.last_line);
}

}  // namespace

void print_patterns(std::span<const PatternSummary> patterns, bool json) {
  if (!json && !patterns.empty()) print_line("   id      lines  template, and an example");
  for (const PatternSummary& pattern : patterns) {
    if (json) {
      print_json(json_of(pattern));
    } else {
      print_line(std::format("{:5} {:>10}  {}\n{:18}{}", pattern.id, with_commas(pattern.count),
                             printable(pattern.template_text), "", printable(pattern.example)));
    }
  }
}

void ParsedLinePrinter::operator()(const ParsedLine& line) {
  row_.clear();
  if (json_) {
    append_json(row_ += R"({"file":)", line.file);
    append_number(row_ += R"(,"line":)", line.number);
    row_ += R"(,"pattern":)";
    line.pattern == 0 ? void(row_ += "null") : append_number(row_, line.pattern);
    append_json(row_ += R"(,"template":)", line.template_text);
    row_ += R"(,"values":[)";
    for (const std::string_view& value : line.values) {
      if (&value != line.values.data()) row_ += ',';
      append_json(row_, value);
    }
    row_ += line.pattern == 0 ? "],\"known\":false}\n" : "],\"known\":true}\n";
  } else {
    if (names_files_) append_text(row_, line.file);
    if (names_files_) row_ += ':';
    append_number(row_, line.number);
    row_ += '\t';
    line.pattern == 0 ? void(row_ += "new") : append_number(row_, line.pattern);
    append_text(row_ += '\t', line.template_text);
    for (const std::string_view value : line.values) append_text(row_ += '\t', value);
    row_ += '\n';
  }
  print(row_);
}

void print_finding(const Finding& finding, bool json, bool names_files) {
  if (json) return print_json(json_of(finding));
  std::string title =
      std::format("{:5}  {} {}", name_of(finding.change), with_commas(finding.count),
                  finding.count == 1 ? "time" : "times");
  if (finding.pattern != 0)
    title +=
        std::format(" where about {} would be usual", with_commas(std::llround(finding.expected)));
  if (finding.count > 0) title += ", " + place_of(finding, names_files);
  print_line(title);
  const std::string indent(7, ' ');
  print_line(indent + (finding.pattern != 0 ? printable(finding.template_text)
                                            : highlighted(finding.example, finding.spans)));
  // Java says what went wrong at the start of a trace, and Python at its end.
  const size_t lines = finding.trace.size();
  for (size_t i = 0; i < lines; ++i) {
    if (lines <= kTraceLinesShown + 1 || i + 1 < kTraceLinesShown || i + 1 == lines) {
      std::string line = finding.trace[i];
      if (line.starts_with('\t')) line.replace(0, 1, "    ");
      print_line(indent + printable(line));
    } else if (i + 1 == kTraceLinesShown) {
      print_line(indent + "...");
    }
  }
}

}  // namespace catena
