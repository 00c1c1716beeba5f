#include "engine/training/trainer.h"

#include <bit>
#include <format>

#include "engine/evaluation/evaluator.h"
#include "store/names.h"

namespace catena {
namespace {

// Thrown through the reading, to end it.
struct StopAsked {};

// Calls `on_slice` also while its input is silent, or holds nothing that is selected.
class StoppableEvaluator : public Evaluator {
 public:
  using Evaluator::Evaluator;
  void tick(const InputProgress& /*progress*/) override { on_slice(); }
};

// Whether `clock` falls on a grid that starts with steps of `step` and doubles them whenever the
// clock has doubled, so that a history grows with the logarithm of the training.
bool is_milestone(uint64_t clock, uint64_t step, uint64_t per_doubling) {
  return clock % (step * std::bit_floor(std::max<uint64_t>(clock / step / per_doubling, 1))) == 0;
}

// The test input is read as the training input is, but has months of its own.
InputOptions with_months(InputOptions options, const std::string& months) {
  options.months = months;
  options.skip_months = "";
  return options;
}

}  // namespace

Trainer::Trainer(MutableModel& model, TrainingPlan plan)
    : model_(model),
      plan_(std::move(plan)),
      corpus_(plan_.inputs, model.reading(plan_.reading), plan_.passes > 1, plan_.feed),
      resumer_(model, corpus_.inputs(), corpus_.options(), *this),
      learner_(model, plan_.threads, this),
      checkpoints_(model, resumer_, plan_.checkpoint_every),
      memory_(model.store(), model.settings().memory) {
  if (!plan_.test_inputs.empty())
    test_corpus_.emplace(plan_.test_inputs, with_months(corpus_.options(), plan_.test_months),
                         true);
}

MonthScorer& Trainer::score_months(const std::filesystem::path& path) {
  return months_.emplace(
      model_, path, corpus_, plan_.threads, [this] { checkpoints_.save_changes(); },
      [this] { stop_if_asked(); });
}

bool Trainer::run(TrainingHooks hooks) try {
  hooks_ = std::move(hooks);
  try {
    run_passes();
  } catch (const StopAsked&) {
    if (months_) months_->end_month();
    checkpoints_.save_changes();
    return false;
  }
  return !stopping_;
} catch (const std::bad_alloc&) {
  fail(std::format(
      "the machine has too little memory for the model to grow past {} MB; free some, or lower {}",
      model_.store().bytes() >> 20, option_name("memory")));
} catch (const UsageError&) {
  throw;
} catch (const Error& error) {
  fail(error.what());
}

void Trainer::run_passes() {
  for (pass_ = 1;; ++pass_) {
    const PassReport report = resumer_.read(pass_, [&](TextSink& sink) { corpus_.read(sink); });
    if (months_) months_->end_month();
    if (hooks_.on_pass) hooks_.on_pass(pass_, report);
    if (report.learned) {
      model_.store().append(kHistoryLog, encode(measure(true)));
    } else if (pass_ == plan_.passes) {
      measure(true);
    }
    if (pass_ == plan_.passes) break;
  }
  checkpoints_.change([&] { resumer_.end_run(); });
  checkpoints_.save();
}

LearningMode Trainer::mode_of(uint32_t pass) const {
  return {.counts = pass == 1,
          .composes = pass == 1 || plan_.compose_every_pass,
          .reserved_bytes = resumer_.counted_bytes()};
}

void Trainer::begin_document(const Document& document) {
  if (months_ && pass_ == 1) months_->begin_document(document, resumer_.has_skipped_in_section());
}

void Trainer::text(std::string_view piece) {
  checkpoints_.change([&] {
    if (months_) months_->text(piece);
    if (resumer_.bytes_of_file() == piece.size()) learner_.begin_file();
    learner_.read(piece, mode_of(pass_));
    checkpoints_.note_place(pass_, resumer_.document());
  });
  if (!memory_.make_room_after(piece.size())) throw std::bad_alloc();
  if (!resumer_.document().origin.piped) stop_if_asked();  // a pipe's text is learned first
  checkpoints_.save_if_due();
}

void Trainer::end_document() {
  checkpoints_.change([&] {
    if (months_) months_->end_document();
    learner_.end_document(mode_of(pass_));
  });
}

void Trainer::end_interrupted_document(uint32_t pass) {
  checkpoints_.change([&] { learner_.end_document(mode_of(pass)); });
}

void Trainer::tick(const InputProgress& progress) {
  stop_if_asked();
  checkpoints_.save_if_due();
  if (!hooks_.on_progress) return;
  pass_bytes_ = std::max(pass_bytes_, progress.done);
  const uint64_t before = (pass_ - 1) * pass_bytes_;
  InputProgress overall{before + progress.done, std::nullopt};
  if (progress.total) overall.total = before + *progress.total * (plan_.passes - pass_ + 1);
  hooks_.on_progress(overall);
}

void Trainer::on_interval(uint64_t clock) {
  const bool test_due =
      test_corpus_ && (plan_.test_every == 0 ? is_milestone(clock, 50 * Learner::kInterval, 3)
                                             : clock % plan_.test_every < Learner::kInterval);
  if (test_due || is_milestone(clock, kRecentEpisodes, 16))
    model_.store().append(kHistoryLog, encode(measure(test_due)));
}

void Trainer::on_shrink() {
  if (hooks_.on_shrink) hooks_.on_shrink();
}

// A stop gives up the test alone, since the learner may be in the middle of a piece.
HistoryPoint Trainer::measure(bool with_test) {
  HistoryPoint point = status();
  if (!with_test || !test_corpus_ || stopping_) return point;
  try {
    StoppableEvaluator evaluator(model_, EvaluationOptions::matching_only(plan_.threads));
    evaluator.on_slice = [&] { stop_if_asked(); };
    test_corpus_->read(evaluator);
    point.test = evaluator.total().performance();
    if (hooks_.on_test) hooks_.on_test(point);
  } catch (const StopAsked&) {
    point.test.reset();
  }
  return point;
}

void Trainer::stop_if_asked() {
  stopping_ = stopping_ || (hooks_.should_stop && hooks_.should_stop());
  if (stopping_) throw StopAsked{};
}

void Trainer::fail(std::string_view cause) {
  try {
    checkpoints_.save_changes();
  } catch (const std::exception& error) {
    throw Error("{}; then {}. {}", cause, error.what(), holdings());
  }
  throw Error("{}. {}", cause, holdings());
}

}  // namespace catena
