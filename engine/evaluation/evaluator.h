#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/evaluation/tally.h"
#include "engine/prediction/gap_filler.h"
#include "engine/prediction/segmenter.h"

namespace catena {

struct EvaluationOptions {
  uint32_t top = 5;  // the k of the top-k measures
};

// Plays the prediction game on held-out documents, without learning.
class Evaluator : public TextSink {
 public:
  Evaluator(const Model& model, const EvaluationOptions& options);

  void begin_document(const Document& document) override { document_ = document; }
  void text(std::string_view piece) override { segmenter_.text(piece); }
  void end_document() override;

  // Of the documents that have ended.
  const Tally& total() const { return total_; }

  // Optional: told of each document's tally, and of each episode with its top prediction.
  std::function<void(const Document&, const Tally&)> on_document;
  std::function<void(const Gap&, std::string_view target, std::span<const Candidate>)> on_episode;

 private:
  void play(size_t waiting);
  void judge(const Gap& gap, Token target, std::string_view target_text);

  const Model& model_;
  EvaluationOptions options_;
  GapFiller filler_;
  Segmenter segmenter_;
  Stream stream_;  // the view's cursor is at the next target
  Document document_;
  Tally tally_;
  Tally total_;
};

}  // namespace catena
