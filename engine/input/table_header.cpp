#include "engine/input/table_header.h"

#include <algorithm>

#include "engine/input/field_names.h"
#include "engine/input/unpack.h"
#include "engine/text/ascii.h"

namespace catena {
namespace {

constexpr size_t kMostLinesAbove = 50;

// The cells of one line, roughly: enough to judge whether it is a header.
std::vector<std::string_view> rough_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  line = line.substr(0, 16 * kStartBytes);
  bool quoted = false;
  for (size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    cells.push_back(ascii::trimmed(line.substr(start, at - start), " \"\r"));
    start = at + 1;
  }
  return cells;
}

// The separator that `line` uses most, outside quotes. A tab is never text.
char usual_separator(std::string_view line, char preferred) {
  const auto cells = [&](char separator) { return rough_cells(line, separator).size(); };
  if (cells('\t') > 1) return '\t';
  return std::ranges::max({preferred, ',', ';', '|'}, {}, cells);
}

bool has_name(const std::vector<std::string_view>& cells, std::string_view name) {
  return std::ranges::any_of(cells, [&](std::string_view cell) { return same_name(cell, name); });
}

// A line that may be the header.
struct Candidate {
  size_t offset;
  size_t lines_above;
  char separator;
  size_t filled_cells;
  size_t names;  // of the wanted fields; 0 if it lacks a required one
  bool is_comment;
};

size_t count_names(const RecordQuery& query, const std::vector<std::string_view>& cells) {
  const auto is_wanted = [&](std::string_view cell) {
    return std::ranges::any_of(query.wanted,
                               [&](auto& field) { return same_name(cell, field.name); });
  };
  for (const WantedField& field : query.wanted)
    if (field.required && !has_name(cells, field.name)) return 0;
  return std::ranges::count_if(cells, is_wanted);
}

// The first row of a table with no header is prose as often as not, so its commas may be text.
char separator_for_width(std::string_view line, size_t width, char preferred) {
  for (const char separator : {'\t', preferred, ';', '|'})
    if (width > 1 && rough_cells(line, separator).size() == width) return separator;
  return width > 1 ? usual_separator(line, preferred) : preferred;
}

}  // namespace

bool has_column(std::string_view line, std::string_view name) {
  return has_name(rough_cells(line, usual_separator(line, ',')), name);
}

// The header is the first line that has the wanted names, if those above it are comments or are
// narrower. It can be a comment, as NumPy writes it, if the next other line lacks the names. With
// no such line, it is the first that is no comment.
std::vector<std::string> seek_header(const RecordFile& file, TableRows& rows) {
  const char preferred = content_extension(file.name) == ".tsv" ? '\t' : ',';
  const size_t given_width = file.options.columns.size();
  std::vector<std::string> above;
  std::optional<Candidate> chosen, first, first_uncommented;
  std::optional<char> declared;
  size_t widest_above = 0;
  bool after_blank = false;
  for (size_t offset = 0, next = 0; above.size() < kMostLinesAbove; offset = next) {
    const std::string_view source = rows.line_at(offset);
    const std::string_view line = line_content(source);
    next += source.size();
    if (source.empty() || (first && offset > kStartBytes)) break;
    if (ascii::trimmed(line, " \t\r,;|").empty()) {
      after_blank = true;
      continue;
    }
    above.emplace_back(line.substr(0, kStartBytes));
    if (const auto hint = ascii::trimmed(line, "\"");
        hint.size() == 5 && hint.starts_with("sep=")) {
      declared = hint.back();  // Excel's way to name the separator
      continue;
    }

    const char separator =
        declared.value_or(given_width > 0 ? separator_for_width(line, given_width, preferred)
                                          : usual_separator(line, preferred));
    const std::vector<std::string_view> cells = rough_cells(line, separator);
    const Candidate candidate{offset,
                              above.size() - 1,
                              separator,
                              cells.size() - std::ranges::count(cells, ""),
                              count_names(file.query, cells),
                              line.starts_with('#')};
    if (!first) first = candidate;
    if (given_width > 0) {
      if (candidate.is_comment && cells.size() != given_width) continue;
      chosen = candidate;
      break;
    }
    const bool stands_out =
        candidate.filled_cells > widest_above || candidate.names > 1 || after_blank;
    if (candidate.names > 0 && stands_out) chosen = candidate;
    after_blank = false;
    if (candidate.is_comment) continue;
    if (!first_uncommented) first_uncommented = candidate;
    if (chosen || file.query.wanted.empty()) break;
    widest_above = std::max(widest_above, candidate.filled_cells);
  }

  if (!chosen) chosen = first_uncommented ? first_uncommented : first;
  if (!chosen) return {};
  rows.set_separator(chosen->separator);
  rows.skip_to(chosen->offset);
  above.resize(chosen->lines_above);
  return above;
}

}  // namespace catena
