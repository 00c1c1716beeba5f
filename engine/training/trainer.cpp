#include "engine/training/trainer.h"

#include <bit>
#include <format>

#include "engine/evaluation/evaluator.h"
#include "store/names.h"

namespace catena {
namespace {

// Thrown through the reading, to end it.
struct StopAsked {};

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
      learner_(model, plan_.threads, this),
      resumer_(model, *this),
      memory_(model.store(), model.settings().memory) {
  if (!plan_.test_inputs.empty())
    test_corpus_.emplace(plan_.test_inputs,
                         with_months(model.reading(plan_.reading), plan_.test_months), true);
}

MonthScorer& Trainer::score_months(const std::filesystem::path& path) {
  return months_.emplace(model_, path, plan_.threads, [this] {
    if (unsaved_) checkpoint();
  });
}

bool Trainer::run() {
  try {
    bool complete = true;
    try {
      run_passes();
    } catch (const StopAsked&) {
      complete = false;
    }
    if (complete || unsaved_) checkpoint();
    return complete;
  } catch (const std::bad_alloc&) {
    fail(std::format("the machine has too little memory for the model to grow past {} MB; free "
                     "some, or lower {}",
                     model_.store().bytes() >> 20, option_name("memory")),
         unsaved_);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    // Text just before damage is suspect, and a file can be read again. A pipe cannot.
    fail(error.what(), unsaved_from_pipe_);
  }
}

void Trainer::run_passes() {
  for (pass_ = 1;; ++pass_) {
    const PassReport report = resumer_.read(corpus_, pass_);
    if (months_) months_->end_month();
    if (on_pass) on_pass(pass_, report);
    if (report.learned) {
      model_.store().append(kHistoryLog, encode(measure(true)));
    } else if (pass_ == plan_.passes) {
      measure(true);
    }
    earlier_passes_bytes_ += this_pass_bytes_;
    if (pass_ == plan_.passes) break;
  }
}

void Trainer::begin_document(const Document& document) {
  document_ = document;
  if (months_ && pass_ == 1) months_->begin_document(document);
}

void Trainer::text(std::string_view piece) {
  if (months_) months_->text(piece);
  teach(pass_, [&](const LearningMode& mode) { learner_.read(piece, mode); });
  learned_ = {pass_, document_.file, document_.origin.piped, resumer_.bytes_of_file(),
              learned_.bytes + piece.size()};
  unsaved_from_pipe_ = unsaved_from_pipe_ || learned_.piped;
  if (learned_.bytes >= last_memory_check_ + (16 << 10)) {
    last_memory_check_ = learned_.bytes;
    if (!memory_.make_room()) throw std::bad_alloc();
  }
  if (!learned_.piped) stop_if_asked();  // what was taken from a pipe is learned first
  checkpoint_if_due();
}

void Trainer::end_document() {
  if (months_) months_->end_document();
  end_document_of(pass_);
}

void Trainer::end_document_of(uint32_t pass) {
  teach(pass, [&](const LearningMode& mode) { learner_.end_document(mode); });
}

void Trainer::teach(uint32_t pass, const std::function<void(const LearningMode&)>& lesson) {
  whole_ = false;
  lesson({.counts = pass == 1,
          .composes = pass == 1 || plan_.compose_every_pass,
          .reserved_bytes = resumer_.counted_bytes()});
  whole_ = unsaved_ = true;
}

void Trainer::checkpoint() {
  const Time::time_point start = Time::now();
  Place place = learned_;
  whole_ = false;
  resumer_.save();
  model_.checkpoint();
  whole_ = true;
  saved_ = std::move(place);
  unsaved_ = unsaved_from_pipe_ = false;
  last_checkpoint_ = Time::now();
  checkpoint_took_ = last_checkpoint_ - start;
  checkpoint_seconds_ += std::chrono::duration<double>(checkpoint_took_).count();
}

void Trainer::checkpoint_if_due() {
  using Seconds = std::chrono::duration<double>;
  const double usual = std::max(60.0, 20 * Seconds(checkpoint_took_).count());
  const double waited = Seconds(Time::now() - last_checkpoint_).count();
  if (unsaved_ && waited >= plan_.checkpoint_every.value_or(usual)) checkpoint();
}

void Trainer::stop_if_asked() const {
  if (should_stop && should_stop()) throw StopAsked{};
}

void Trainer::fail(std::string_view cause, bool worth_saving) {
  try {
    if (whole_ && worth_saving) checkpoint();
  } catch (const std::exception& error) {
    throw Error("{}; then {}. {}", cause, error.what(), holdings());
  }
  throw Error("{}. {}", cause, holdings());
}

std::string Trainer::holdings() const {
  if (saved_.bytes == 0) return "Nothing of this run's input was saved";
  return std::format(
      "The model holds this run's input up to byte {} of the text of {}, in pass {}; {}",
      saved_.bytes_of_file, saved_.file, saved_.pass,
      saved_.piped ? "text piped to it again will be learned again"
                   : "the same command goes on from there");
}

HistoryPoint Trainer::status() const { return history_point(model_.records(), pass_); }

void Trainer::tick(const InputProgress& progress) {
  stop_if_asked();
  checkpoint_if_due();
  this_pass_bytes_ = progress.done;
  if (!on_progress) return;
  InputProgress overall{earlier_passes_bytes_ + progress.done, std::nullopt};
  if (progress.total)
    overall.total = earlier_passes_bytes_ + *progress.total * (plan_.passes - pass_ + 1);
  on_progress(overall);
}

void Trainer::on_shrink() {
  if (on_recycle) on_recycle();
}

void Trainer::on_interval(uint64_t clock) {
  const bool test_due =
      test_corpus_ && (plan_.test_every == 0 ? is_milestone(clock, 50 * Learner::kInterval, 3)
                                             : clock % plan_.test_every < Learner::kInterval);
  if (test_due || is_milestone(clock, kRecentEpisodes, 16))
    model_.store().append(kHistoryLog, encode(measure(test_due)));
}

HistoryPoint Trainer::measure(bool with_test) {
  HistoryPoint point = status();
  if (with_test && test_corpus_) {
    Evaluator evaluator(model_, EvaluationOptions::matching_only(plan_.threads));
    test_corpus_->read(evaluator);
    point.test = evaluator.total().performance();
    if (on_test) on_test(point);
  }
  return point;
}

}  // namespace catena
