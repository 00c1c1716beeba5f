#include <algorithm>
#include <format>
#include <vector>

#include "engine/input/field_names.h"
#include "engine/input/formats.h"
#include "engine/input/table_header.h"
#include "engine/input/table_rows.h"
#include "engine/text/ascii.h"
#include "store/names.h"

namespace catena {
namespace {

using Row = TableRows::Row;

bool is_empty(const Field& cell) { return cell.value.empty(); }

void drop_empty_cells(std::vector<Field>& cells, size_t keep) {
  while (cells.size() > keep && is_empty(cells.back())) cells.pop_back();
}

// Makes a record of each row of one table.
class TableReader {
 public:
  explicit TableReader(const RecordFile& file) : file_(file), rows_(file.text, file.name) {}

  void read() {
    above_header_ = seek_header(file_, rows_);
    if (!read_header()) return;
    for (bool more = true; more;) {
      try {
        more = read_row();
      } catch (const BadRecord& fault) {
        file_.remarks.skip(fault);
      }
    }
    if (names_.size() > 1 && !empty_rows_.empty())
      file_.remarks.about(file_.name, "the rows of bare separators at its end are passed over");
  }

 private:
  // False if the file has no rows.
  bool read_header() {
    if (file_.options.columns.empty()) {
      Row row = rows_.next();
      while (row == Row::blank ||
             (row == Row::cells && std::ranges::all_of(rows_.cells(), is_empty)))
        row = rows_.next();
      if (row == Row::end) return false;
      if (row == Row::unfinished) throw Error("{}: a quote opens here and never closes", place());
      width_ = rows_.cells().size();
      drop_empty_cells(rows_.cells(), 0);
      for (const Field& cell : rows_.cells()) names_.emplace_back(cell.value);
      header_line_ = rows_.place().line;
    } else {
      names_ = file_.options.columns;
      width_ = names_.size();
    }
    rows_.set_width(names_.size(), width_);
    match_columns();
    file_.sink.header({rows_.place(), columns_, header_line_ > 0 ? rows_.source() : ""});
    return true;
  }

  // A name in the user's own case wins over one in another.
  void match_columns() {
    columns_.clear();
    for (const std::string& name : names_) columns_.push_back({name, name});
    for (size_t i = file_.query.wanted.size(); i-- > 0;) {
      const WantedField& wanted = file_.query.wanted[i];
      const bool exact = std::ranges::contains(names_, wanted.name);
      size_t count = 0;
      for (Field& column : columns_) {
        if (exact ? column.name != wanted.name : !same_name(column.name, wanted.name)) continue;
        column.wanted = i;
        ++count;
      }
      if (count > 0) file_.found[i] = true;
      if (count > 1 && wanted.required)
        throw Error("{}: {} columns are named \"{}\"; rename all but one", place(), count,
                    wanted.name);
      if (count == 0 && wanted.required)
        throw Error("{}: no column is named \"{}\" among {}; {}", place(), wanted.name,
                    listed({names_.begin(), names_.end()}), advice_on_header());
    }
  }

  // False at the end of the file.
  bool read_row() {
    const Row row = rows_.next();
    if (row == Row::end) return false;
    if (row == Row::unfinished) {
      file_.end_inside(BadRecord(rows_.place(), "a quote opens here and never closes"));
      return false;
    }
    std::vector<Field>& cells = rows_.cells();
    if (row == Row::blank ||
        (std::ranges::all_of(cells, is_empty) && !rows_.source().contains('"'))) {
      // Only in a table of one column can a blank line be a row.
      if (row != Row::blank || names_.size() == 1) hold_empty_row();
      return true;
    }
    if (repeats_header()) return true;
    deliver_empty_rows();

    drop_empty_cells(cells, names_.size());
    if (cells.size() < names_.size() || cells.size() > width_) return reject_width();
    cells.resize(names_.size());
    for (size_t i = 0; i < cells.size(); ++i) {
      cells[i].name = columns_[i].name;
      cells[i].wanted = columns_[i].wanted;
    }
    file_.deliver({rows_.place(), cells, rows_.source()});
    return true;
  }

  // As where `cat` has joined two files. The second may have its columns in another order.
  bool repeats_header() {
    if (!above_header_.empty() &&
        std::ranges::contains(above_header_, line_content(rows_.source())))
      return true;
    std::vector<Field>& cells = rows_.cells();
    const auto is_name = [&](const Field& cell) {
      return std::ranges::any_of(names_, [&](const std::string& name) {
        return name.size() == cell.value.size() && ascii::equal_ignoring_case(name, cell.value);
      });
    };
    if (cells.size() < names_.size() || !is_name(cells[names_.size() - 1]) || !is_name(cells[0]))
      return false;
    std::vector<std::string> names, was, is;
    for (const Field& cell : std::span(cells).first(names_.size())) {
      names.emplace_back(cell.value);
      is.push_back(folded_name(cell.value));
    }
    // In a table of one column, "Text" under "text" is more likely a text.
    if (names == names_ || names.size() == 1) return names == names_;
    for (const std::string& name : names_) was.push_back(folded_name(name));
    std::ranges::sort(was);
    std::ranges::sort(is);
    if (was != is) return false;
    names_ = std::move(names);
    match_columns();
    file_.sink.header({rows_.place(), columns_, rows_.source()});
    return true;
  }

  bool reject_width() {
    const size_t cells = rows_.cells().size();
    const BadRecord fault(
        rows_.place(),
        "{} cells, but {} {}; a cell that holds the separator or a line end must be quoted", cells,
        header_line_ > 0 ? std::format("the header on line {} has", header_line_)
                         : option_name("columns") + " names",
        names_.size());
    if (line_content(rows_.source()) == "```") return true;  // closes a table copied from Markdown
    if (cells > names_.size() || rows_.source().ends_with('\n')) throw BadRecord(fault);
    file_.end_inside(fault);
    return false;
  }

  // Spreadsheets leave empty rows below a table, so they count only once another row has come.
  void hold_empty_row() {
    const std::string_view source = rows_.source();
    if (!empty_rows_.empty() && empty_rows_.back().source == source &&
        empty_rows_.back().end_line == rows_.place().line) {
      ++empty_rows_.back().end_line;
    } else {
      empty_rows_.push_back({std::string(source), rows_.place().line, rows_.place().line + 1});
    }
  }

  void deliver_empty_rows() {
    if (empty_rows_.empty()) return;
    std::vector<Field> cells = columns_;
    for (Field& cell : cells) cell.value = {};
    for (const EmptyRows& rows : std::exchange(empty_rows_, {}))
      for (uint64_t line = rows.line; line < rows.end_line; ++line)
        file_.deliver({{file_.name, line}, cells, rows.source});
  }

  std::string place() const { return rows_.place().str(); }

  // A run of lines that are alike.
  struct EmptyRows {
    std::string source;
    uint64_t line;
    uint64_t end_line;
  };

  const RecordFile& file_;
  TableRows rows_;
  std::vector<std::string> above_header_;
  uint64_t header_line_ = 0;  // 0 if the user named the columns
  std::vector<std::string> names_;
  size_t width_ = 0;            // with any columns at the end that have no name
  std::vector<Field> columns_;  // views of names_
  std::vector<EmptyRows> empty_rows_;
};

}  // namespace

void read_table(const RecordFile& file) { TableReader(file).read(); }

std::string advice_on_header() {
  return std::format("if the header is missing, name the columns with {}",
                     option_name("columns", "NAME,NAME,..."));
}

}  // namespace catena
