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
  explicit DocumentList(const Strings& inputs, InputOptions options = {}) {
    options.remark = [this](const std::string& remark) { remarks += remark + "\n"; };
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
  std::string remarks;
  InputProgress progress;
};

// Everything that read_records() gives, as "LINE: name=value name=value".
struct RecordList : RecordSink {
  // Reads one file. `names` are required, and the first of them is the text.
  void read(const InputFile& file, const Strings& names, InputOptions options = {}) {
    options.remark = [this](const std::string& remark) { remarks += remark + "\n"; };
    RecordQuery query{{}, true};
    for (const std::string& name : names) query.wanted.push_back({name, query.wanted.empty()});
    Remarks counts(options);
    RecordReader(options, query, *this, counts).read(file);
    counts.finish();
  }

  void line(const Record& line) override {
    rows.push_back(std::to_string(line.place.line) + ": " + std::string(line.fields[0].value));
  }
  void record(const Record& record) override {
    std::string& row = rows.emplace_back(std::to_string(record.place.line) + ":");
    for (const Field& field : record.fields)
      row.append(" ").append(field.name).append("=").append(field.value);
  }

  Strings rows;
  std::string remarks;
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
