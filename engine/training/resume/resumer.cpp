#include "engine/training/resume/resumer.h"

#include <algorithm>
#include <utility>

#include "store/error.h"

namespace catena {
namespace {

// The pupil can checkpoint, stop and look at its memory between slices.
constexpr size_t kSliceBytes = 32 << 10;
// In the ledger, in a survey, and in the catalogue's mapped pages.
constexpr uint64_t kBytesPerMark = 160;

// A strand that takes over an interrupted run's mark counts what that run learned as its own.
bool has_learned(const Strand& strand) { return strand.print.length() > strand.known.length; }

}  // namespace

Resumer::Resumer(MutableModel& model, Pupil& pupil)
    : model_(model), pupil_(pupil), ledger_(model), interrupted_(model.bookmark()) {}

PassReport Resumer::read(Corpus& corpus, uint32_t pass) {
  corpus_ = &corpus;
  pass_ = pass;
  corpus.read(*this);
  end_file();
  survey_.reset();
  return std::exchange(report_, {});
}

void Resumer::tick(const InputProgress& progress) { pupil_.tick(progress_ = progress); }

void Resumer::begin_strand(Strand& strand, std::string_view first_piece) {
  if (document_.origin.piped) return;
  const InputOptions& options = corpus_->options();
  if (selects_records(options)) first_piece = "";  // which may not be the file's
  if (!survey_ && (!interrupted_.marks.empty() || ledger_.may_know(first_piece, pass_)))
    survey_.emplace(corpus_->inputs(), options, ledger_, interrupted_.marks, pass_,
                    [&] { tick(progress_); });
  if (survey_) strand.known = survey_->known(document_);
}

void Resumer::take_undated(std::string_view piece) {
  if (corpus_->options().date_field.empty() || selects_records(corpus_->options())) return;
  (undated_ ? *undated_ : undated_.emplace()).add(piece);
}

void Resumer::take(Strand& strand, std::string_view piece) {
  if (strand.print.length() < strand.known.length) piece = skip(strand, piece);
  for (size_t at = 0; at < piece.size(); at += kSliceBytes) {
    if (!in_document_) {
      settle_interrupted();
      pupil_.begin_document(document_);
      in_document_ = true;
    }
    const std::string_view slice = piece.substr(at, kSliceBytes);
    strand.print.add(slice);
    bytes_of_file_ += slice.size();
    pupil_.text(slice);
  }
}

// Returns the rest of the piece.
std::string_view Resumer::skip(Strand& strand, std::string_view piece) {
  const std::string_view old = piece.substr(0, strand.known.length - strand.print.length());
  strand.print.add(old);
  bytes_of_file_ += old.size();
  report_.skipped_bytes += old.size();
  if (!std::exchange(skipped_in_file_, true) && report_.skipped_files++ == 0)
    report_.first_skipped_file = document_.file;
  if (strand.print.length() < strand.known.length) return {};
  if (strand.print.mark(pass_) != strand.known) throw_changed();

  std::vector<Mark>& marks = interrupted_.marks;
  const uint16_t month = month_number(document_.month, corpus_->options());
  if (const auto found = find_interrupted(marks, strand.known, month); found != marks.end()) {
    strand.known = {};
    if (found == marks.begin() && std::exchange(interrupted_.in_document, false)) {
      pupil_.begin_document(document_);
      in_document_ = true;
    }
    marks.erase(found);
  }
  return piece.substr(old.size());
}

void Resumer::end_document() {
  if (std::exchange(in_document_, false)) pupil_.end_document();
}

void Resumer::end_strand(const std::string& /*month*/, Strand& strand) {
  if (strand.print.length() < strand.known.length) throw_changed();
  bytes_of_file_ = 0;
  skipped_in_file_ = false;
  for (Mark& mark : strand.marks(pass_, corpus_->options())) {
    mark.alias = mark.alias || !has_learned(strand);
    finish(mark);
  }
  report_.learned = report_.learned || has_learned(strand);
}

void Resumer::end_file() {
  StrandSink::end_file();
  if (!undated_) return;
  Mark whole = std::exchange(undated_, std::nullopt)->mark(pass_);
  whole.alias = true;
  finish(whole);
}

void Resumer::settle_interrupted() {
  const Bookmark left = std::exchange(interrupted_, {});
  for (const Mark& mark : left.marks) finish(mark);
  if (!model_.stream().view.text.empty())
    pupil_.end_interrupted_document(left.in_document ? left.marks.front().passes : 1);
}

void Resumer::finish(const Mark& mark) {
  if (ledger_.knows(mark)) return;
  ledger_.add(mark);
  unsaved_.push_back(mark);
}

// In whole megabytes, so that a few files make the same model as a pipe does.
uint64_t Resumer::counted_bytes() const { return ledger_.size() * kBytesPerMark >> 20 << 20; }

void Resumer::save() {
  if (!unsaved_.empty()) model_.store().append(kInputsLog, encode(unsaved_));
  unsaved_.clear();

  Bookmark& bookmark = model_.bookmark() = interrupted_;
  for (const auto& [month, strand] : strands_) {
    if (!has_learned(strand)) continue;
    bookmark.marks.push_back(strand.print.mark(pass_));
    bookmark.marks.back().month = month_number(month, corpus_->options());
    if (!in_document_ || &strand != strand_) continue;
    std::swap(bookmark.marks.front(), bookmark.marks.back());
    bookmark.in_document = true;
  }
}

void Resumer::throw_changed() const {
  throw Error("{}: changed while it was being read; run the command again", document_.file);
}

}  // namespace catena
