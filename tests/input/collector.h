#pragma once

#include <string>
#include <vector>

#include "engine/input/byte_stream.h"
#include "engine/input/record_input.h"
#include "engine/input/text_input.h"

namespace catena::test {

using Strings = std::vector<std::string>;

// Everything that read_text() gives, a string a document.
struct DocumentList : TextSink {
  DocumentList() = default;
  explicit DocumentList(const Strings& inputs, const InputOptions& options = {}) {
    read_text(inputs, options, *this);
  }

  void begin_document(const Document& document) override {
    files.push_back(document.file);
    months.push_back(document.month);
    texts.emplace_back();
  }
  void text(std::string_view piece) override { texts.back() += piece; }
  void tick(const InputProgress& now) override { progress = now; }

  Strings files;
  Strings months;
  Strings texts;
  InputProgress progress;
};

// Everything that read_records() gives, as "LINE: name=value name=value".
struct RecordList : RecordSink {
  void line(const Place& place, std::string_view text) override {
    rows.push_back(std::to_string(place.line) + ": " + std::string(text));
  }
  void record(const Place& place, std::span<const Field> fields) override {
    std::string& row = rows.emplace_back(std::to_string(place.line) + ":");
    for (const auto& [name, value] : fields) row.append(" ").append(name).append("=").append(value);
  }

  Strings rows;
};

// Bytes that arrive a few at a time.
class Trickle : public ByteStream {
 public:
  Trickle(std::string_view bytes, size_t piece) : bytes_(bytes), piece_(piece) {}

 private:
  // Each piece is a copy, so that a sanitizer sees any use of one that has passed.
  std::string_view fill() override {
    const std::string_view next = bytes_.substr(0, piece_);
    bytes_.remove_prefix(next.size());
    copy_ = std::vector<char>(next.begin(), next.end());
    return {copy_.data(), copy_.size()};
  }

  std::string_view bytes_;
  size_t piece_;
  std::vector<char> copy_;
};

}  // namespace catena::test
