#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "engine/evaluation/evaluator.h"
#include "engine/training/corpus.h"

namespace catena {

// Scores each month once, with the model as it stood before that month.
//
// In files, a month is read ahead and scored before any of it is learned, so no interruption can
// change its score. A pipe can be read only once: its month is scored while it is being learned,
// with a checkpoint from before.
class MonthScorer {
 public:
  // `checkpoint` must bring the files at `path` up to date with `model`. `may_stop` is called often
  // while a month is read ahead, and may throw.
  MonthScorer(MutableModel& model, std::filesystem::path path, const Corpus& corpus,
              uint32_t threads, std::function<void()> checkpoint, std::function<void()> may_stop);

  // Call each before the learner's. A document with no month is an error. A month is not scored if
  // the model has learned some of it already.
  void begin_document(const Document& document, bool has_learned_some);
  void text(std::string_view piece);
  void end_document();

  // Adds the present month's score, as far as it has been read, to the model's log.
  void end_month();

  // Documents that came after a later month had begun, and so could not be scored.
  uint64_t late_documents() const { return late_documents_; }

  std::function<void(const MonthScore&)> on_score;

 private:
  void score_ahead();
  void log(const Tally& tally);

  MutableModel& model_;
  std::filesystem::path path_;
  const Corpus& corpus_;
  EvaluationOptions options_;
  std::function<void()> checkpoint_;
  std::function<void()> may_stop_;
  std::string month_;  // the latest that has begun, in this run or an earlier one
  uint64_t late_documents_ = 0;

  // For a pipe:
  std::optional<Model> before_;
  std::optional<Evaluator> evaluator_;
  bool scoring_ = false;  // the present document
};

}  // namespace catena
