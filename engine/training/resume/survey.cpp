#include "engine/training/resume/survey.h"

#include <algorithm>
#include <iterator>

#include "engine/input/files.h"
#include "store/error.h"

namespace catena {

Survey::Survey(std::span<const std::string> inputs, const InputOptions& options,
               const Ledger& ledger, std::vector<Mark> interrupted, uint32_t pass,
               std::function<void()> on_tick)
    : ledger_(ledger),
      interrupted_(std::move(interrupted)),
      pass_(pass),
      on_tick_(std::move(on_tick)) {
  std::vector<std::string> files;
  std::ranges::remove_copy_if(inputs, std::back_inserter(files), is_pipe);
  try {
    read_text(files, options, *this);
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
  const auto found = known_.find({document.origin.number, document.month});
  return found == known_.end() ? Mark{} : found->second;
}

void Survey::take(Strand& strand, std::string_view piece) {
  strand.follow(piece, pass_, [&](uint64_t anchor, std::vector<Mark>& marks) {
    for (const Mark& mark : interrupted_)
      if (mark.anchor == anchor && mark.passes >= pass_) marks.push_back(mark);
    ledger_.find(anchor, pass_, marks);
    met_.find(anchor, pass_, marks);
  });
}

void Survey::end_strand(const std::string& month, Strand& strand) {
  if (strand.known.length > 0) known_[{document_.origin.number, month}] = strand.known;
  // Where a run happened to be interrupted must not decide what is skipped of later files.
  std::erase(interrupted_, strand.known);
  if (strand.print.length() > strand.known.length) met_.add(strand.print.mark(pass_));
}

}  // namespace catena
