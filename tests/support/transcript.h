#pragma once

#include <string>
#include <vector>

// The terminal sessions in a Markdown file: its ```console blocks. A command follows "$ ", and goes
// on after a backslash or to the end of a <<'EOF' document. The lines after it are its output.
namespace catena::test {

using Lines = std::vector<std::string>;

struct Step {
  std::string command;
  size_t output_line;  // where in the file its output begins, from 0
  Lines shown;
};

Lines lines_of(const std::string& text);
std::vector<Step> steps_in(const Lines& markdown);

// Whether `shown` is a fair copy of `printed`. The words must be the same, but spacing may differ
// and each number by a tenth, or by 0.02. A line "..." stands for any lines, as does showing none.
bool is_fair_copy(const Lines& shown, const Lines& printed);

}  // namespace catena::test
