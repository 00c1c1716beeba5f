#include "engine/input/table_rows.h"

#include <algorithm>
#include <utility>

#include "engine/input/formats.h"
#include "engine/text/ascii.h"

namespace catena {
namespace {

constexpr size_t kMaxColumns = size_t{1} << 20;
// In TSV, a quote is text once it would take in this many lines that are whole rows.
constexpr uint64_t kMostRowsInQuote = 64;

}  // namespace

TableRows::TableRows(ByteStream& text, std::string_view file) : text_(text), place_{file, 1} {
  csv_init(&parser_, CSV_STRICT);
  csv_set_blk_size(&parser_, kPieceBytes * 8);  // the buffer grows by this much at a time
  csv_set_term_func(&parser_, [](unsigned char c) -> int { return c == '\n'; });
  csv_set_space_func(&parser_, [](unsigned char c) -> int { return c == ' ' || c == '\r'; });
}

std::string_view TableRows::line_at(size_t offset) {
  const size_t end = text_.find('\n', offset, kMaxRecordBytes + 1);
  const std::string_view ahead = text_.peek();
  if (std::min(end, ahead.size()) > kMaxRecordBytes) fail_too_large(place_);
  return ahead.substr(offset, end == std::string_view::npos ? end : end + 1 - offset);
}

void TableRows::skip_to(size_t offset) {
  place_.line += std::ranges::count(text_.peek().substr(0, offset), '\n');
  text_.skip(offset);
}

void TableRows::set_separator(char separator) {
  separator_ = separator;
  csv_set_delim(&parser_, separator);
}

void TableRows::set_width(size_t least, size_t most) {
  least_cells_ = least;
  most_cells_ = most;
}

TableRows::Row TableRows::next() {
  text_.skip(std::exchange(row_bytes_, 0));
  place_.line += std::exchange(row_lines_, 1);
  const std::string_view source = line_at(0);
  row_bytes_ = source.size();
  if (source.empty()) return Row::end;
  const std::string_view line = line_content(source);
  if (ascii::trimmed(line, " \r").empty()) return Row::blank;
  split_plain(line);
  const auto opens_quote = [](const Field& cell) { return cell.value.starts_with('"'); };
  return line.contains('"') && std::ranges::any_of(cells_, opens_quote) ? split_quoted()
                                                                        : Row::cells;
}

void TableRows::split_plain(std::string_view line) {
  cells_.clear();
  for (const char* start = line.begin();;) {
    const char* end = std::find(start, line.end(), separator_);
    std::string_view cell(start, end);
    while (cell.starts_with(' ')) cell.remove_prefix(1);
    while (cell.ends_with(' ') || cell.ends_with('\r')) cell.remove_suffix(1);
    cells_.push_back({{}, cell});
    check_width(cells_.size());
    if (end == line.end()) return;
    start = end + 1;
  }
}

bool TableRows::has_width_of_row(std::string_view line) const {
  const size_t cells = 1 + std::ranges::count(line, separator_);
  return cells >= least_cells_ && cells <= most_cells_;
}

TableRows::Row TableRows::split_quoted() {
  const bool has_empty_quotes = std::ranges::contains(cells_, "\"\"", &Field::value);
  const Quoted quoted = parse_quoted();
  const bool closed = quoted.end == Quoted::End::closed;
  if (separator_ == '\t') {
    // A writer doubles the quotes in a cell. Some also quote an empty cell, or one with a comma.
    const bool written = is_quoted_ || !quoted.lines_are_rows || unquoted_.contains('"') ||
                         (quoted.lines == 1 && (has_empty_quotes || unquoted_.contains(',')));
    const bool fits = ends_.size() >= least_cells_;
    const std::string_view line = line_content(line_at(0));
    const bool is_cut = quoted.end == Quoted::End::never && (is_quoted_ || !has_width_of_row(line));
    if (!(closed && written && fits) && !is_cut) {
      split_plain(line);
      return Row::cells;
    }
  }
  if (quoted.end == Quoted::End::stray_quote)
    throw BadRecord(
        place_,
        "a stray quote on line {}; quote the whole cell, and write \"\" for a quote inside it",
        place_.line + quoted.lines - 1);
  if (!closed && quoted.lines_are_rows && quoted.lines > 1)
    throw BadRecord(place_, "a quote opens here and never closes");
  row_bytes_ = quoted.bytes;
  row_lines_ = quoted.lines;
  if (!closed) return Row::unfinished;

  is_quoted_ = is_quoted_ || !quoted.lines_are_rows;
  cells_.clear();
  for (size_t start = 0; const size_t end : ends_) {
    cells_.push_back({{}, std::string_view(unquoted_).substr(start, end - start)});
    start = end;
  }
  return Row::cells;
}

TableRows::Quoted TableRows::parse_quoted() {
  using enum Quoted::End;
  unquoted_.clear();
  ends_.clear();
  row_ended_ = false;
  Quoted quoted{closed, 0, 0, true};
  while (!row_ended_ && quoted.end == closed) {
    const std::string_view source = line_at(quoted.bytes);
    const std::string_view line = line_content(source);
    quoted.bytes += source.size();
    quoted.lines += !source.empty();
    // The first line of a CSV row that has a quote is no sign either way.
    if (quoted.lines_are_rows && !line.empty() && (quoted.lines > 1 || separator_ == '\t'))
      quoted.lines_are_rows = has_width_of_row(line);
    if (source.empty()) {
      quoted.end = never;
    } else if (!feed(line) || !feed("\n")) {
      quoted.end = stray_quote;
    } else if (separator_ == '\t' && !is_quoted_ && quoted.lines_are_rows &&
               quoted.lines > kMostRowsInQuote) {
      quoted.end = gave_up;
    }
  }
  if (quoted.end != closed) csv_fini(&parser_, nullptr, nullptr, nullptr);  // resets it
  return quoted;
}

bool TableRows::feed(std::string_view text) {
  const auto on_cell = [](void* data, size_t size, void* context) {
    auto& self = *static_cast<TableRows*>(context);
    if (self.ends_.size() > kMaxColumns) return;
    self.unquoted_.append(static_cast<const char*>(data), size);
    self.ends_.push_back(self.unquoted_.size());
  };
  const auto on_row = [](int, void* context) {
    static_cast<TableRows*>(context)->row_ended_ = true;
  };
  const size_t taken = csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this);
  if (taken < text.size() && csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  check_width(ends_.size());
  return taken == text.size();
}

void TableRows::check_width(size_t cells) const {
  if (cells > kMaxColumns)
    throw Error("{}: more than the limit of {} columns", place_.str(), kMaxColumns);
}

}  // namespace catena
