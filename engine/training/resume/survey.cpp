#include "engine/training/resume/survey.h"

#include <algorithm>
#include <iterator>

#include "engine/input/files.h"
#include "store/error.h"

namespace catena {

Survey::Survey(std::span<const std::string> inputs, const InputOptions& options,
               const Ledger& ledger, std::vector<Mark> interrupted, uint32_t pass,
               std::function<void()> on_tick)
    : options_(options),
      ledger_(ledger),
      interrupted_(std::move(interrupted)),
      pass_(pass),
      on_tick_(std::move(on_tick)),
      months_(options.months, options.skip_months) {
  std::vector<std::string> files;
  std::ranges::remove_copy_if(inputs, std::back_inserter(files), is_pipe);
  // A file that was learned with no dates is known only with all its months. But a shard's
  // blocks are dealt from the months selected.
  InputOptions all_months = options;
  if (is_dated() && options.shard.count == 1) all_months.months = all_months.skip_months = "";
  try {
    read_text(files, all_months, *this);
  } catch (const Error&) {
    if (ticking_) throw;
    failure_ = std::current_exception();  // the pass itself will come to it, and report it
  }
  end_file();
  met_ = {};
}

void Survey::tick(const InputProgress& /*progress*/) {
  ticking_ = true;
  on_tick_();
  ticking_ = false;
}

Mark Survey::known(const Document& document) const {
  if (failure_ && document.origin > document_.origin) std::rethrow_exception(failure_);
  const uint64_t file = document.origin.number;
  const uint16_t month = month_number(document.month, options_);
  for (auto at = std::ranges::lower_bound(findings_, file, {}, &Finding::file);
       at != findings_.end() && at->file == file; ++at)
    if (at->month == month) return at->known;
  return {};
}

void Survey::meet(const Mark& mark) {
  if (!ledger_.knows(mark)) met_.add(mark);
}

const Ledger& Survey::reached() {
  const auto [at, is_new] = reached_.try_emplace(month_number(document_.month, options_));
  for (size_t i = 0; is_new && i < interrupted_.size(); ++i)
    if (interrupted_[i].may_be_of(at->first)) at->second.add(interrupted_[i]);
  return at->second;
}

void Survey::take(Strand& strand, std::string_view piece) {
  strand.follow(piece, pass_, {&reached(), &ledger_, &met_});
}

void Survey::take_undated(std::string_view piece) {
  if (is_dated()) undated_.follow(piece, pass_, {&ledger_, &met_});
}

void Survey::end_document() {
  if (!is_dated() || undated_.known.length != undated_.print.length()) return;
  for (auto& [month, strand] : strands_) strand.known = strand.print.mark(pass_);
}

void Survey::end_file() {
  StrandSink::end_file();
  if (undated_.print.length() == 0) return;
  if (!selects_records(options_)) meet(undated_.print.mark(pass_));
  undated_ = {};
}

void Survey::end_strand(const std::string& month, Strand& strand) {
  if (!months_.admits(month)) return;
  const uint16_t number = month_number(month, options_);
  if (strand.known.length > 0) findings_.push_back({document_.origin.number, number, strand.known});
  // Where a run happened to be interrupted must not decide what is skipped of later files.
  const auto taken = find_interrupted(interrupted_, strand.known, number);
  if (taken != interrupted_.end()) {
    interrupted_.erase(taken);
    reached_.clear();
  }
  for (const Mark& mark : strand.marks(pass_, options_)) meet(mark);
}

}  // namespace catena
