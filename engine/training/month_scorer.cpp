#include "engine/training/month_scorer.h"

#include "engine/input/months.h"

namespace catena {
namespace {

// Passes on the documents of one month, and throws Done at the first of a later month after them.
class OneMonth : public TextSink {
 public:
  struct Done {};

  OneMonth(std::string month, TextSink& next, const std::function<void()>& on_tick)
      : month_(std::move(month)), next_(next), on_tick_(on_tick) {}

  void begin_document(const Document& document) override {
    if (has_begun_ && document.month > month_) throw Done{};
    is_in_month_ = document.month == month_;
    has_begun_ = has_begun_ || is_in_month_;
    if (is_in_month_) next_.begin_document(document);
  }
  void text(std::string_view piece) override {
    if (is_in_month_) next_.text(piece);
  }
  void end_document() override {
    if (is_in_month_) next_.end_document();
  }
  void tick(const InputProgress& /*progress*/) override { on_tick_(); }

 private:
  std::string month_;
  TextSink& next_;
  const std::function<void()>& on_tick_;
  bool has_begun_ = false;
  bool is_in_month_ = false;
};

}  // namespace

MonthScorer::MonthScorer(MutableModel& model, std::filesystem::path path, const Corpus& corpus,
                         uint32_t threads, std::function<void()> checkpoint,
                         std::function<void()> may_stop)
    : model_(model),
      path_(std::move(path)),
      corpus_(corpus),
      options_(EvaluationOptions::matching_only(threads)),
      checkpoint_(std::move(checkpoint)),
      may_stop_(std::move(may_stop)) {
  for (const std::string& entry : model.log(kMonthsLog))
    month_ = std::max(month_, decode_month_score(entry).month);
}

void MonthScorer::begin_document(const Document& document, bool has_learned_some) {
  if (document.month.empty()) fail_unknown_month(document.file);
  if (document.month > month_) {
    end_month();
    month_ = document.month;
    if (has_learned_some || model_.records().clock->episodes == 0) {
      log({});
    } else if (corpus_.has_pipe()) {
      checkpoint_();
      evaluator_.emplace(before_.emplace(path_), options_);
      log({});  // so that the rest of the month is not scored after a crash
    } else {
      score_ahead();
    }
  }
  if (document.month < month_) ++late_documents_;
  scoring_ = evaluator_ && document.month == month_;
  if (scoring_) evaluator_->begin_document(document);
}

void MonthScorer::score_ahead() {
  InputOptions reading = corpus_.options();
  reading.remark = {};
  if (reading.months.empty()) reading.months = month_ + "..2999-12";  // spares the earlier files

  Evaluator evaluator(model_, options_);
  evaluator.on_slice = may_stop_;
  OneMonth filter(month_, evaluator, may_stop_);
  try {
    read_text(corpus_.inputs(), reading, filter);
  } catch (const OneMonth::Done&) {
    return log(evaluator.total());
  }
  log(evaluator.total());
}

void MonthScorer::text(std::string_view piece) {
  if (scoring_) evaluator_->text(piece);
}

void MonthScorer::end_document() {
  if (std::exchange(scoring_, false)) evaluator_->end_document();
}

void MonthScorer::end_month() {
  if (!evaluator_) return;
  end_document();
  log(evaluator_->total());
  evaluator_.reset();
  before_.reset();
}

// An entry with no characters says only that the month has begun.
void MonthScorer::log(const Tally& tally) {
  const MonthScore score = tally.characters == 0 ? MonthScore{month_}
                                                 : MonthScore{month_, tally.characters,
                                                              tally.matching(), tally.coverage()};
  model_.store().append(kMonthsLog, encode(score));
  if (on_score && score.characters > 0) on_score(score);
}

}  // namespace catena
