#include "engine/training/trainer.h"

#include <bit>

#include "engine/evaluation/evaluator.h"

namespace catena {
namespace {

// Whether `clock` falls on a grid that starts with steps of `step` and doubles them whenever the
// clock has doubled, so that a history grows with the logarithm of the training.
bool is_milestone(uint64_t clock, uint64_t step, uint64_t per_doubling) {
  return clock % (step * std::bit_floor(std::max<uint64_t>(clock / step / per_doubling, 1))) == 0;
}

// The test input is read as the training input is, but is not limited to the same months.
InputOptions without_months(InputOptions options) {
  options.months = options.skip_months = "";
  return options;
}

}  // namespace

Trainer::Trainer(MutableModel& model, TrainingPlan plan)
    : model_(model),
      plan_(std::move(plan)),
      corpus_(plan_.inputs, model.reading(plan_.reading), plan_.passes > 1),
      learner_(model) {
  if (!plan_.test_inputs.empty())
    test_corpus_.emplace(plan_.test_inputs, without_months(model.reading(plan_.reading)), true);
  learner_.on_beat = [this](uint64_t clock) { beat(clock); };
}

void Trainer::run() {
  learner_.end_document();  // one that an earlier run left unfinished
  for (pass_ = 1;; ++pass_) {
    learner_.composing = pass_ == 1 || plan_.compose_every_pass;
    corpus_.read(*this);
    record_history(true);
    earlier_passes_bytes_ += this_pass_bytes_;
    if (pass_ == plan_.passes) break;
  }
  model_.checkpoint();
}

HistoryPoint Trainer::status() const {
  const Records& records = model_.records();
  return {records.clock->episodes,
          records.clock->characters,
          records.vocabulary.size(),
          records.graph.size(),
          pass_,
          online_performance(records),
          std::nullopt};
}

void Trainer::tick(const InputProgress& progress) {
  this_pass_bytes_ = progress.done;
  if (!on_progress) return;
  InputProgress overall{earlier_passes_bytes_ + progress.done, std::nullopt};
  if (progress.total)
    overall.total = earlier_passes_bytes_ + *progress.total * (plan_.passes - pass_ + 1);
  on_progress(overall);
}

void Trainer::beat(uint64_t clock) {
  const bool test_due =
      test_corpus_ && (plan_.test_every == 0 ? is_milestone(clock, 50 * Learner::kBeat, 3)
                                             : clock % plan_.test_every < Learner::kBeat);
  if (test_due || is_milestone(clock, kRecentEpisodes, 16)) record_history(test_due);
}

void Trainer::record_history(bool with_test) {
  HistoryPoint point = status();
  if (with_test && test_corpus_) {
    Evaluator evaluator(model_, {.top = 1});
    test_corpus_->read(evaluator);
    point.test = evaluator.total().performance();
    if (on_test) on_test(point);
  }
  model_.store().append(kHistoryLog, encode(point));
}

}  // namespace catena
