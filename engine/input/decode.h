#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/input/files.h"

namespace catena {

inline constexpr std::string_view kByteOrderMark = "\ufeff";

// Appends the UTF-8 of `code`. Half a surrogate pair, or a code past Unicode's last, gives U+FFFD.
void append_character(uint32_t code, std::string& out);

// Throws a UsageError unless `encoding` is empty or known.
void check_encoding(const std::string& encoding);

// A file as UTF-8, or untouched under `options.bytes`. A byte-order mark at its start names the
// encoding; without one `options.encoding` does. Invalid UTF-8 is passed on. If the file's lines
// end in CR alone, those become LF.
class TextStream : public ByteStream {
 public:
  enum class Use {
    text,     // CRLF becomes LF, and byte-order marks that `cat` left in mid-file are dropped
    records,  // both stay, so that a record's bytes can be passed on as they were
  };

  // `remarks`, if any, is told of a file that is plainly not UTF-8, and of a text with CR for line
  // ends. It and `file` must outlive this.
  TextStream(const InputFile& file, const InputOptions& options, Use use = Use::text,
             Remarks* remarks = nullptr);

 private:
  // Of the start of a file that is taken for UTF-8.
  struct ByteCounts {
    size_t all = 0;
    size_t nul = 0;
    size_t invalid = 0;
    size_t valid_characters = 0;  // of several bytes
  };

  std::string_view fill() override;
  void choose_line_end();
  void check_utf8(std::string_view piece);
  std::string_view take_piece();

  const InputFile& file_;
  Use use_;
  Remarks* remarks_;
  bool untouched_;
  std::unique_ptr<ByteStream> converted_;
  ByteStream* input_;
  std::optional<char> line_end_;      // empty until the first has come
  std::optional<ByteCounts> counts_;  // empty once there is nothing more to check
  std::string folded_;
  std::string unmarked_;
};

}  // namespace catena
