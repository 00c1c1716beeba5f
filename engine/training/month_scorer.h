#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "engine/evaluation/evaluator.h"

namespace catena {

// Scores each month, while it is being learned, with the model as it stood before that month. It
// reads that model from a checkpoint, so the input is read once and may be a pipe.
class MonthScorer {
 public:
  // `checkpoint` must bring the files at `path` up to date with `model`.
  MonthScorer(MutableModel& model, std::filesystem::path path, uint32_t threads,
              std::function<void()> checkpoint)
      : model_(model),
        path_(std::move(path)),
        threads_(threads),
        checkpoint_(std::move(checkpoint)) {}

  // Call each before the learner's. A document with no month is an error.
  void begin_document(const Document& document);
  void text(std::string_view piece);
  void end_document();

  // Adds the present month's score, if it has one, to the model's log.
  void end_month();

  // Documents that came after a later month had begun, and so could not be scored.
  uint64_t late_documents() const { return late_documents_; }

  std::function<void(const MonthScore&)> on_score;

 private:
  MutableModel& model_;
  std::filesystem::path path_;
  uint32_t threads_;
  std::function<void()> checkpoint_;
  std::string month_;
  std::optional<Model> before_;
  std::optional<Evaluator> evaluator_;
  bool scoring_ = false;  // the present document
  uint64_t late_documents_ = 0;
};

}  // namespace catena
