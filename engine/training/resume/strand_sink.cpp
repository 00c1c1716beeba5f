#include "engine/training/resume/strand_sink.h"

#include <algorithm>

namespace catena {

// The hash is compared at each length where a known text with the same anchor ends.
void Strand::follow(std::string_view piece, uint32_t pass, const FindMarks& find) {
  while (!piece.empty()) {
    const uint64_t anchor = print.next_anchor();
    const uint64_t stop = candidates.empty() ? anchor : std::min(anchor, candidates.back().length);
    const std::string_view part = piece.substr(0, stop - print.length());
    print.add(part);
    piece.remove_prefix(part.size());
    if (print.length() < stop) return;

    const Mark here = print.mark(pass);
    if (stop == anchor) {
      candidates.clear();
      find(here.anchor, candidates);
      std::ranges::sort(candidates, std::greater(), &Mark::length);
    }
    for (; !candidates.empty() && candidates.back().length <= stop; candidates.pop_back())
      if (candidates.back().digest == here.digest) known = here;
  }
}

}  // namespace catena
