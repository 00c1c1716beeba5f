#pragma once

#include <csv.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/record_input.h"

namespace catena {

// Splits the text of a table into rows and cells. Spaces around a cell that is not quoted are
// dropped. CSV is quoted as in RFC 4180. Many TSV files know no quoting, so there a quote is text
// unless the row shows that a writer added it.
class TableRows {
 public:
  enum class Row {
    cells,
    blank,       // a line of white space
    unfinished,  // the text ends inside a quoted cell
    end,
  };

  // `text` and `file` must outlive this.
  TableRows(ByteStream& text, std::string_view file);
  ~TableRows() { csv_free(&parser_); }
  TableRows(const TableRows&) = delete;
  TableRows& operator=(const TableRows&) = delete;

  // The line that begins `offset` bytes into what is not yet read, with its line end. Empty at the
  // end of the text. It lasts until the next call.
  std::string_view line_at(size_t offset);
  // Passes over what comes before `offset`.
  void skip_to(size_t offset);

  void set_separator(char separator);
  // Rows have `least` cells, and up to `most` with the unnamed columns at the header's end.
  void set_width(size_t least, size_t most);

  // Throws BadRecord for a stray quote, and can then go on with the next line.
  Row next();

  // Of the last row. Its cells have values but no names.
  const Place& place() const { return place_; }
  std::vector<Field>& cells() { return cells_; }
  std::string_view source() { return text_.peek().substr(0, row_bytes_); }

 private:
  // What came of reading a row as quoted.
  struct Quoted {
    enum class End { closed, stray_quote, never, gave_up } end;
    size_t bytes;
    uint64_t lines;
    bool lines_are_rows;  // each would be a whole row if the quotes were text
  };

  void split_plain(std::string_view line);
  bool has_width_of_row(std::string_view line) const;
  Row split_quoted();
  Quoted parse_quoted();
  bool feed(std::string_view text);
  void check_width(size_t cells) const;

  ByteStream& text_;
  Place place_;
  size_t row_bytes_ = 0;
  uint64_t row_lines_ = 0;
  char separator_ = ',';
  size_t least_cells_ = 0;  // 0 until the header has been read
  size_t most_cells_ = 0;
  bool is_quoted_ = false;  // the header was, or a row that makes sense in no other way
  std::vector<Field> cells_;

  csv_parser parser_{};
  std::string unquoted_;
  std::vector<size_t> ends_;  // of each cell in unquoted_
  bool row_ended_ = false;
};

}  // namespace catena
