#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/evaluation/episode_scorer.h"
#include "engine/learning/learner.h"
#include "engine/prediction/segmenter.h"

namespace catena {

// Segments held-out documents, and has the model predict each category from the text around it. The
// results do not depend on the threads.
class Evaluator : public TextSink {
 public:
  Evaluator(const Model& model, const EvaluationOptions& options);

  // From now on the model, which must be this one, learns each episode once it has been scored.
  void adapt(MutableModel& model);

  void begin_document(const Document& document) override { document_ = document; }
  void text(std::string_view piece) override;
  void end_document() override;

  // Of the documents that have ended.
  const Tally& total() const { return total_; }

  // Optional: told of each document's tally, and of each episode with its predictions. The
  // latter keeps the work on one thread.
  std::function<void(const Document&, const Tally&)> on_document;
  std::function<void(const Gap&, std::string_view target, std::span<const Candidate>)> on_episode;
  // Optional: called often, and on the caller's thread alone. To stop the evaluation, throw.
  std::function<void()> on_slice;

 private:
  void play(size_t waiting);
  Episode episode_at(size_t at, size_t offset) const;
  Tally play_slice(EpisodeScorer& scorer, size_t first, size_t last, size_t offset);
  Tally play_and_learn(size_t at, size_t offset);

  const Model& model_;
  std::deque<EpisodeScorer> scorers_;
  MutableModel* adapting_ = nullptr;
  std::optional<Learner> learner_;
  uint64_t dropped_ = 0;  // episodes before the window
  Segmenter segmenter_;
  Stream stream_;  // the view's cursor is at the next target
  Document document_;
  Tally tally_;
  Tally total_;
};

}  // namespace catena
