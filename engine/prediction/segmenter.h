#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// A text as the model's categories, up to `most` of them.
std::vector<Token> segment(const Model& model, std::string_view text, size_t most = SIZE_MAX);

// Segments a stream of documents without learning from it.
class Segmenter : public TextSink {
 public:
  // Gets consecutive tokens and the text that they cover.
  using Receiver = std::function<void(std::span<const Token>, std::string_view)>;

  Segmenter(const Model& model, Receiver receiver)
      : model_(model), receiver_(std::move(receiver)) {}

  void text(std::string_view piece) override;
  void end_document() override;

 private:
  void pass_on(size_t lookahead);

  const Model& model_;
  Receiver receiver_;
  TextView view_;
  std::vector<Token> tokens_;
};

}  // namespace catena
