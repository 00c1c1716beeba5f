#include "engine/input/decode.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <format>

#include "engine/input/remarks.h"
#include "engine/text/utf8.h"
#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

// How much of a file's start is looked at to judge its encoding and its line ends.
constexpr size_t kSampleBytes = size_t{64} << 10;

// Null if ICU knows no such encoding.
icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  return converter;
}

// Takes a byte-order mark off `bytes`, and returns the encoding that it names.
const char* take_byte_order_mark(ByteStream& bytes) {
  using namespace std::string_view_literals;
  // These wait for the whole mark. They also keep ICU from seeing UTF-7 in a text's "+/v8".
  const auto marks = {"\xff\xfe\0\0"sv, "\0\0\xfe\xff"sv, "\xef\xbb\xbf"sv, "\xff\xfe"sv,
                      "\xfe\xff"sv};
  for (const std::string_view mark : marks) {
    if (!bytes.starts_with(mark)) continue;
    bytes.skip(mark.size());
    UErrorCode status = U_ZERO_ERROR;
    return ucnv_detectUnicodeSignature(mark.data(), mark.size(), nullptr, &status);
  }
  return nullptr;
}

class ConvertedStream : public ByteStream {
 public:
  ConvertedStream(const InputFile& file, const std::string& encoding)
      : file_(file), encoding_(encoding), from_(open_converter(encoding)) {
    if (from_.isNull())
      throw Error("{}: the encoding \"{}\" is unknown; name the right one with {}", file.name,
                  encoding, option_name("encoding"));
  }

 private:
  std::string_view fill() override {
    char* out = buffer_.data();
    while (out == buffer_.data() && !flushed_) {
      const std::string_view input = file_.bytes.peek();
      const char* in = input.empty() ? "" : input.data();
      const char* const start = in;
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, buffer_.data() + buffer_.size(), &in,
                     start + input.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                     pivot_.data() + pivot_.size(), /*reset=*/0, /*flush=*/input.empty(), &status);
      file_.bytes.skip(in - start);
      offset_ += in - start;
      if (status == U_BUFFER_OVERFLOW_ERROR) break;
      if (status == U_TRUNCATED_CHAR_FOUND)
        throw Error("{}: not valid {}: it ends inside a character, as if cut short", file_.name,
                    encoding_);
      if (U_FAILURE(status))
        throw Error("{}: not valid {} near byte {}; name its encoding with {}, or use {}",
                    file_.name, encoding_, offset_, option_name("encoding"), option_name("bytes"));
      flushed_ = input.empty();
    }
    return {buffer_.data(), out};
  }

  const InputFile& file_;
  std::string encoding_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_ = open_converter("UTF-8");
  std::array<UChar, 4096> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
  std::string buffer_ = std::string(kPieceBytes, '\0');
  uint64_t offset_ = 0;
  bool flushed_ = false;
};

// `piece` without the first `dropped` bytes of each `pattern`. It is copied to `buffer` if need be.
std::string_view without(std::string_view piece, std::string_view pattern, size_t dropped,
                         std::string& buffer) {
  size_t end = piece.find(pattern);
  if (end == std::string_view::npos) return piece;
  buffer.clear();
  for (; end != std::string_view::npos; end = piece.find(pattern)) {
    buffer += piece.substr(0, end);
    piece.remove_prefix(end + dropped);
  }
  return buffer += piece;
}

// The size of a CRLF or byte-order mark that has begun at the end of `piece`.
size_t unfinished_end(std::string_view piece) {
  if (piece.ends_with(kByteOrderMark.substr(0, 2))) return 2;
  return piece.ends_with('\r') || piece.ends_with(kByteOrderMark[0]) ? 1 : 0;
}

}  // namespace

void append_character(uint32_t code, std::string& out) {
  if (code > 0x10ffff || U_IS_SURROGATE(code)) code = 0xfffd;
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  out.append(bytes, size);
}

void check_encoding(const std::string& encoding) {
  if (!encoding.empty() && open_converter(encoding).isNull())
    throw UsageError("{} {}: unknown; use a name such as latin1, windows-1252 or shift_jis",
                     option_name("encoding"), encoding);
}

TextStream::TextStream(const InputFile& file, const InputOptions& options, Use use,
                       Remarks* remarks)
    : file_(file), use_(use), remarks_(remarks), untouched_(options.bytes), input_(&file.bytes) {
  if (untouched_) return;
  const char* marked = take_byte_order_mark(file.bytes);
  const std::string encoding = marked != nullptr ? marked : options.encoding;
  if (encoding.empty() && remarks != nullptr) counts_.emplace();
  if (encoding.empty() || ucnv_compareNames(encoding.c_str(), "UTF-8") == 0) return;
  converted_ = std::make_unique<ConvertedStream>(file, encoding);
  input_ = converted_.get();
}

std::string_view TextStream::fill() {
  if (untouched_) return input_->read();
  for (;;) {
    std::string_view piece = take_piece();
    if (piece.empty()) return piece;
    if (counts_) check_utf8(piece);
    if (line_end_ == '\r') {
      folded_ = std::string(without(piece, "\r\n", 1, folded_));
      std::ranges::replace(folded_, '\r', '\n');
      piece = folded_;
    } else if (use_ == Use::text) {
      piece = without(piece, "\r\n", 1, folded_);
    }
    if (use_ == Use::text) piece = without(piece, kByteOrderMark, kByteOrderMark.size(), unmarked_);
    if (!piece.empty()) return piece;
  }
}

// What has arrived, up to any CRLF or byte-order mark that is not yet whole.
std::string_view TextStream::take_piece() {
  while (input_->peek().size() == unfinished_end(input_->peek()) && input_->extend()) {
  }
  if (!line_end_) choose_line_end();
  std::string_view piece = input_->peek();
  if (piece.size() > unfinished_end(piece)) piece.remove_suffix(unfinished_end(piece));
  input_->skip(piece.size());
  return piece;
}

// Lines end in CR if the first does and most of the next do. A spreadsheet that writes such lines
// still has LF inside its cells.
void TextStream::choose_line_end() {
  const std::string_view ahead = input_->peek();
  const size_t first_lf = ahead.find('\n');
  const size_t first = std::min(first_lf, ahead.substr(0, first_lf).find('\r'));
  if (first == std::string_view::npos ||
      (first != first_lf && first > 0 && first + 1 == ahead.size()))
    return;
  const auto after_first = [&] { return input_->peek().find_first_not_of('\r', first); };
  const auto has_sample = [&] { return input_->peek().size() >= first + kSampleBytes; };
  while (after_first() == std::string_view::npos && !has_sample() && input_->extend()) {
  }
  line_end_ = '\n';
  if (after_first() == std::string_view::npos || input_->peek()[after_first()] == '\n') return;

  while (!has_sample() && input_->extend()) {
  }
  const std::string_view sample = input_->peek().substr(first, kSampleBytes);
  ptrdiff_t excess = 0;  // of CR alone over LF
  for (size_t i = 0; i < sample.size(); ++i)
    excess +=
        sample[i] == '\n' ? -1 : int{sample[i] == '\r' && !sample.substr(i).starts_with("\r\n")};
  if (excess <= 0 || sample.contains('\0')) return;
  line_end_ = '\r';
  if (remarks_ != nullptr && use_ == Use::text)
    remarks_->about(file_.name,
                    std::format("lines end in a bare CR, which is read as LF; {} keeps it",
                                option_name("bytes")));
}

// A stray byte, as logs and old newswires have, is no cause for a remark.
void TextStream::check_utf8(std::string_view piece) {
  ByteCounts& counts = *counts_;
  const std::string_view sample = piece.substr(0, kSampleBytes - counts.all);
  counts.all += sample.size();
  uint8_t unusual = 0;  // a loop that the compiler turns into vector code
  for (const char byte : sample) unusual |= static_cast<uint8_t>(byte | (byte - 1));
  for (size_t at = 0; unusual >= 0x80 && at < sample.size(); ++at) {
    if (static_cast<int8_t>(sample[at]) > 0) continue;
    const Character character = first_character(piece.substr(at));
    // The piece may begin or end inside a character.
    const bool cut =
        at + U8_MAX_LENGTH - 1 > piece.size() || (at < U8_MAX_LENGTH - 1 && U8_IS_TRAIL(piece[at]));
    counts.nul += character.code == 0;
    counts.invalid += character.code < 0 && (!cut || piece.back() == '\n');
    counts.valid_characters += character.code > 0;
    at += character.size - 1;
  }

  const bool wide = counts.nul >= 2 && 4 * counts.nul > counts.all;
  const bool foreign =
      counts.invalid > counts.valid_characters && 2000 * counts.invalid > counts.all;
  if (wide || foreign) {
    remarks_->about(
        file_.name,
        std::format(
            "{}; name its encoding, as in {}, or use {}",
            wide ? "is not UTF-8 text: much of it is NUL, as in UTF-16" : "is not UTF-8 text",
            option_name("encoding", wide ? "utf-16le" : "windows-1252"), option_name("bytes")));
  }
  if (wide || foreign || counts.all == kSampleBytes) counts_.reset();
}

}  // namespace catena
