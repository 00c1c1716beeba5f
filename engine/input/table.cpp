#include <csv.h>

#include <vector>

#include "engine/input/formats.h"
#include "engine/input/unpack.h"
#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena {
namespace {

constexpr size_t kMaxColumns = size_t{1} << 20;

// The separator that the header uses most, outside quotes.
char choose_separator(std::string_view file, std::string_view header) {
  std::string unquoted;
  bool quoted = false;
  for (const char c : header) {
    if (c == '"') quoted = !quoted;
    if (!quoted) unquoted += c;
  }
  if (unquoted.find('\t') != std::string::npos) return '\t';
  const char usual = content_extension(file) == ".tsv" ? '\t' : ',';
  return std::max({usual, ',', ';', '|'}, [&](char a, char b) {
    return std::ranges::count(unquoted, a) < std::ranges::count(unquoted, b);
  });
}

// Excel's "CSV (Macintosh)" ends its lines in CR alone.
char choose_line_end(ByteStream& text) {
  const size_t end = text.find('\n', 0, kStartBytes);
  const std::string_view line = text.peek().substr(0, std::min(end, kStartBytes));
  return ascii::trimmed(line).find('\r') == std::string_view::npos ? '\n' : '\r';
}

// Splits the rows of a table into cells. Spaces around a cell that is not quoted are dropped.
class Rows {
 public:
  Rows(ByteStream& text, std::string_view file)
      : text_(text), line_end_(choose_line_end(text)), last_line_{file} {
    csv_init(&parser_, CSV_STRICT);
    csv_set_blk_size(&parser_, kPieceBytes * 8);  // the buffer grows by this much at a time
    csv_set_term_func(&parser_, [](unsigned char c) -> int { return c == '\n'; });
    csv_set_space_func(&parser_, [](unsigned char c) -> int { return c == ' ' || c == '\r'; });
  }
  ~Rows() { csv_free(&parser_); }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  // Moves to the next row with something in it. Its cells have values but no names.
  bool next() {
    while (const auto line = next_line(text_, last_line_, line_end_)) {
      place_ = last_line_;
      if (ascii::trimmed(*line).empty()) continue;
      if (separator_ == 0 && !begin(*line)) continue;
      cells_.clear();
      if (line->find('"') == std::string_view::npos || !split_quoted(*line)) split_plain(*line);
      if (std::ranges::any_of(cells_, [](const Field& cell) { return !cell.value.empty(); }))
        return true;
    }
    return false;
  }

  const Place& place() const { return place_; }
  std::vector<Field>& cells() { return cells_; }
  char separator() const { return separator_; }

 private:
  // False for Excel's line "sep=;", which is no row.
  bool begin(std::string_view line) {
    const bool declared = line.size() == 5 && line.starts_with("sep=");
    separator_ = declared ? line.back() : choose_separator(place_.file, line);
    csv_set_delim(&parser_, separator_);
    return !declared;
  }

  void check_width(size_t cells) const {
    if (cells > kMaxColumns)
      throw Error("{}: more than the limit of {} columns", place_.str(), kMaxColumns);
  }

  void split_plain(std::string_view line) {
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

  // False if the line's quotes are mere text: as in 5" disk, or anywhere in the many TSV files that
  // know no quoting.
  bool split_quoted(std::string_view line) {
    split_plain(line);
    const bool opens =
        std::ranges::any_of(cells_, [](const Field& cell) { return cell.value.starts_with('"'); });
    cells_.clear();
    if (!opens) return false;

    unquoted_.clear();
    ends_.clear();
    row_ended_ = false;
    for (size_t size = 0;;) {
      size += line.size() + 1;
      if (size > kMaxRecordBytes) fail_too_large(place_);
      if (!feed(line) || !feed("\n")) {
        if (separator_ != '\t' || place_.line != last_line_.line)
          throw Error(
              "{}: a stray quote on line {}; quote the whole cell, and write \"\" for a "
              "quote inside it",
              place_.str(), last_line_.line);
        csv_fini(&parser_, nullptr, nullptr, nullptr);  // resets it
        return false;
      }
      if (row_ended_) break;
      const auto more = next_line(text_, last_line_, line_end_);
      if (!more) throw Error("{}: a quote opens here and never closes", place_.str());
      line = *more;
    }
    size_t start = 0;
    for (const size_t end : ends_) {
      cells_.push_back({{}, std::string_view(unquoted_).substr(start, end - start)});
      start = end;
    }
    return true;
  }

  bool feed(std::string_view text) {
    const auto on_cell = [](void* data, size_t size, void* context) {
      auto& self = *static_cast<Rows*>(context);
      if (self.ends_.size() > kMaxColumns) return;
      self.unquoted_.append(static_cast<const char*>(data), size);
      self.ends_.push_back(self.unquoted_.size());
    };
    const auto on_row = [](int, void* context) { static_cast<Rows*>(context)->row_ended_ = true; };
    const size_t taken = csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this);
    check_width(ends_.size());
    return taken == text.size();
  }

  ByteStream& text_;
  char line_end_;
  Place last_line_;
  Place place_;
  csv_parser parser_{};
  char separator_ = 0;
  std::vector<Field> cells_;
  std::string unquoted_;
  std::vector<size_t> ends_;  // of each cell in unquoted_
  bool row_ended_ = false;
};

void drop_empty_cells(std::vector<Field>& cells, size_t keep) {
  while (cells.size() > keep && cells.back().value.empty()) cells.pop_back();
}

}  // namespace

void read_table(ByteStream& text, std::string_view file, RecordSink& sink) {
  Rows rows(text, file);
  if (!rows.next()) return;
  std::vector<Field>& cells = rows.cells();
  const size_t width = cells.size();  // with any columns that have no name
  drop_empty_cells(cells, 0);
  std::vector<std::string> names;
  names.reserve(cells.size());
  for (Field& cell : cells) names.emplace_back(cell.name = cell.value);
  const uint64_t header_line = rows.place().line;
  sink.header(rows.place(), cells);

  while (rows.next()) {
    drop_empty_cells(cells, names.size());
    if (cells.size() < names.size() || cells.size() > width)
      throw Error(
          "{}: {} cells, but the header on line {} has {}; the header must come first, "
          "and a cell that holds '{}' or a line end must be quoted",
          rows.place().str(), cells.size(), header_line, names.size(), rows.separator());
    cells.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) cells[i].name = names[i];
    sink.record(rows.place(), cells);
  }
}

}  // namespace catena
