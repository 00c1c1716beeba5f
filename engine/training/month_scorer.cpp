#include "engine/training/month_scorer.h"

#include "engine/input/months.h"

namespace catena {

void MonthScorer::begin_document(const Document& document) {
  if (document.month.empty()) fail_unknown_month(document.file);
  if (document.month > month_) {
    end_month();
    month_ = document.month;
    if (model_.records().clock->episodes > 0) {
      checkpoint_();
      evaluator_.emplace(before_.emplace(path_), EvaluationOptions::matching_only(threads_));
    }
  }
  if (document.month < month_) ++late_documents_;
  scoring_ = evaluator_ && document.month == month_;
  if (scoring_) evaluator_->begin_document(document);
}

void MonthScorer::text(std::string_view piece) {
  if (scoring_) evaluator_->text(piece);
}

void MonthScorer::end_document() {
  if (std::exchange(scoring_, false)) evaluator_->end_document();
}

void MonthScorer::end_month() {
  if (!evaluator_) return;
  const Tally& tally = evaluator_->total();
  const MonthScore score{month_, tally.characters, tally.matching(), tally.coverage()};
  evaluator_.reset();
  before_.reset();
  model_.store().append(kMonthsLog, encode(score));
  if (on_score) on_score(score);
}

}  // namespace catena
