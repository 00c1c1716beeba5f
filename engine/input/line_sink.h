#pragma once

#include <functional>
#include <string>

#include "engine/input/text_input.h"

namespace catena {

// Cuts documents into lines, and passes each on as soon as it has ended.
class LineSink : public TextSink {
 public:
  // Gets the line without its line feed, its document, and its number in the file, from 1. All
  // lines of a record have the number of the line on which the record begins.
  using Receiver = std::function<void(std::string_view, const Document&, uint64_t)>;

  explicit LineSink(Receiver receiver) : receiver_(std::move(receiver)) {}

  void begin_document(const Document& document) override {
    if (document.file != document_.file) number_ = 0;
    document_ = document;
  }
  void text(std::string_view piece) override {
    for (size_t end = 0; (end = piece.find('\n')) != std::string_view::npos;) {
      line_ += piece.substr(0, end);
      piece.remove_prefix(end + 1);
      pass_on();
    }
    line_ += piece;
  }
  void end_document() override {
    if (!line_.empty()) pass_on();
  }

 private:
  void pass_on() {
    receiver_(line_, document_, document_.line > 0 ? document_.line : ++number_);
    line_.clear();
  }

  Receiver receiver_;
  Document document_;
  std::string line_;
  uint64_t number_ = 0;
};

}  // namespace catena
