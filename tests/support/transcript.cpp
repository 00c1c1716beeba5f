#include "tests/support/transcript.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include "store/error.h"

namespace catena::test {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A line without its spaces, and with its numbers taken out.
struct Form {
  explicit Form(const std::string& line) {
    for (size_t at = 0; at < line.size();) {
      if (!is_digit(line[at])) {
        if (line[at] != ' ') words += line[at];
        ++at;
        continue;
      }
      std::string number;
      for (; is_digit(line[at]) || ((line[at] == '.' || line[at] == ',') && is_digit(line[at + 1]));
           ++at)
        if (line[at] != ',') number += line[at];
      numbers.push_back(std::stod(number));
      words += '0';
    }
  }

  bool resembles(const Form& other) const {
    return words == other.words &&
           std::ranges::equal(numbers, other.numbers, [](double a, double b) {
             return std::abs(a - b) <= std::max(0.1 * b, 0.02);
           });
  }

  std::string words;
  std::vector<double> numbers;
};

bool matches(std::span<const std::string> shown, std::span<const std::string> printed) {
  if (shown.empty()) return printed.empty();
  if (shown[0] == "...")
    return matches(shown.subspan(1), printed) ||
           (!printed.empty() && matches(shown, printed.subspan(1)));
  return !printed.empty() && Form(shown[0]).resembles(Form(printed[0])) &&
         matches(shown.subspan(1), printed.subspan(1));
}

}  // namespace

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Step> steps_in(const Lines& markdown) {
  std::vector<Step> steps;
  for (size_t at = 0; at < markdown.size(); ++at) {
    if (markdown[at] != "```console") continue;
    if (!markdown.at(++at).starts_with("$ ")) throw Error("line {} should be a command", at + 1);
    for (; markdown.at(at) != "```"; ++at) {
      if (!markdown[at].starts_with("$ ")) {
        steps.back().shown.push_back(markdown[at]);
        continue;
      }
      std::string command = markdown[at].substr(2);
      while (command.ends_with('\\') ||
             (command.find("<<'EOF'") != std::string::npos && !command.ends_with("\nEOF")))
        (command += '\n') += markdown.at(++at);
      steps.push_back({command, at + 1, {}});
    }
  }
  return steps;
}

bool is_fair_copy(const Lines& shown, const Lines& printed) {
  return shown.empty() || matches(shown, printed);
}

}  // namespace catena::test
