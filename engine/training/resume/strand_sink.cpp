#include "engine/training/resume/strand_sink.h"

#include <algorithm>

namespace catena {

// The hash is compared at each length where a known text with the same anchor ends.
void Strand::follow(std::string_view piece, uint32_t pass,
                    std::initializer_list<const Ledger*> ledgers) {
  while (!piece.empty()) {
    const std::string_view part = piece.substr(0, next_look - print.length());
    print.add(part);
    piece.remove_prefix(part.size());
    if (print.length() < next_look) return;

    const Mark here = print.mark(pass);
    next_look = print.next_anchor();
    for (const Ledger* ledger : ledgers) {
      if (ledger->knows(here)) known = here;
      next_look = std::min(next_look, ledger->next_length(here));
    }
  }
}

std::vector<Mark> Strand::marks(uint32_t pass, const InputOptions& options) const {
  // A log may be caught between the two bytes of a line's end.
  const std::optional<Mark> folded = print.mark_after_line_feed(pass);
  if (folded && !options.bytes) return {print.mark(pass), *folded};
  return {print.mark(pass)};
}

uint16_t month_number(const std::string& month, const InputOptions& options) {
  if (options.date_field.empty() || month.empty()) return 0;
  return 12 * std::stoi(month) + std::stoi(month.substr(month.size() - 2));
}

std::vector<Mark>::iterator find_interrupted(std::vector<Mark>& marks, Mark known, uint16_t month) {
  return std::ranges::find_if(marks, [&](const Mark& mark) {
    known.month = mark.month;
    return mark == known && mark.may_be_of(month);
  });
}

}  // namespace catena
