#include "engine/input/decode.h"

#include <unicode/ucnv.h>

#include <array>

#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

// Null if ICU knows no such encoding.
icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  return converter;
}

// Takes a byte-order mark off `bytes`, and returns the encoding that it names.
const char* take_mark(ByteStream& bytes) {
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

}  // namespace

void check_encoding(const std::string& encoding) {
  if (!encoding.empty() && open_converter(encoding).isNull())
    throw UsageError("{} {}: unknown; use a name such as latin1, windows-1252 or shift_jis",
                     option_name("encoding"), encoding);
}

TextStream::TextStream(const InputFile& file, const InputOptions& options)
    : input_(&file.bytes), fold_(!options.bytes) {
  if (options.bytes) return;
  const char* marked = take_mark(file.bytes);
  const std::string encoding = marked != nullptr ? marked : options.encoding;
  if (encoding.empty() || ucnv_compareNames(encoding.c_str(), "UTF-8") == 0) return;
  converted_ = std::make_unique<ConvertedStream>(file, encoding);
  input_ = converted_.get();
}

std::string_view TextStream::fill() {
  if (!fold_) return input_->read();
  if (input_->peek() == "\r") input_->extend();
  std::string_view piece = input_->peek();
  // A last CR stays behind until the byte after it is known.
  if (piece.size() > 1 && piece.back() == '\r') piece.remove_suffix(1);
  input_->skip(piece.size());

  size_t end = piece.find("\r\n");
  if (end == std::string_view::npos) return piece;
  folded_.clear();
  for (; end != std::string_view::npos; end = piece.find("\r\n")) {
    folded_ += piece.substr(0, end);
    piece.remove_prefix(end + 1);
  }
  return folded_ += piece;
}

}  // namespace catena
