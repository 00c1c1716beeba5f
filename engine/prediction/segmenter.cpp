#include "engine/prediction/segmenter.h"

namespace catena {
namespace {

// Appends tokens while at least `lookahead` bytes are left. Returns the bytes they cover.
size_t append_tokens(const Model& model, std::string_view text, size_t lookahead,
                     std::vector<Token>& tokens, size_t most = SIZE_MAX) {
  const Vocabulary& vocabulary = model.vocabulary();
  const bool as_bytes = model.settings().bytes;
  std::string_view rest = text;
  while (rest.size() >= lookahead && tokens.size() < most) {
    tokens.push_back(first_token(vocabulary, rest, as_bytes));
    rest.remove_prefix(tokens.back().bytes);
  }
  return text.size() - rest.size();
}

}  // namespace

std::vector<Token> segment(const Model& model, std::string_view text, size_t most) {
  std::vector<Token> tokens;
  append_tokens(model, text, 1, tokens, most);
  return tokens;
}

void Segmenter::text(std::string_view piece) {
  view_.text += piece;
  pass_on(TextView::lookahead(model_.vocabulary()));
}

void Segmenter::end_document() { pass_on(1); }

void Segmenter::pass_on(size_t lookahead) {
  tokens_.clear();
  view_.cursor = append_tokens(model_, view_.text, lookahead, tokens_);
  if (!tokens_.empty()) receiver_(tokens_, view_.behind());
  view_.keep_behind(0);
}

}  // namespace catena
