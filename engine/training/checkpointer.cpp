#include "engine/training/checkpointer.h"

#include <format>

namespace catena {

void Checkpointer::note_place(uint32_t pass, const Document& document) {
  learned_ = {pass, document.file, document.origin.piped, resumer_.bytes_of_file()};
}

void Checkpointer::save() {
  const Clock::time_point start = Clock::now();
  Place place = learned_;
  is_whole_ = false;
  resumer_.save();
  model_.checkpoint();
  is_whole_ = true;
  has_unsaved_ = false;
  saved_ = std::move(place);
  last_save_ = Clock::now();
  last_took_ = last_save_ - start;
  seconds_ += last_took_.count();
}

void Checkpointer::save_if_due() {
  const Clock::time_point now = Clock::now();
  const Seconds interval(interval_.value_or(std::max(60.0, 20 * last_took_.count())));
  if ((has_unsaved_ && now - last_save_ >= interval) || resumer_.needs_checkpoint()) return save();
  if (now - last_asked_ < Seconds(0.2)) return;
  last_asked_ = now;
  if (model_.store().is_awaited()) save();
}

std::string Checkpointer::holdings() const {
  if (saved_.pass == 0) return "Nothing of this run's input was saved";
  return std::format(
      "The model holds this run's input up to byte {} of the text of {}, in pass {}; {}",
      saved_.bytes_of_file, saved_.file, saved_.pass,
      saved_.piped ? "text piped to it again will be learned again"
                   : "the same command goes on from there");
}

}  // namespace catena
