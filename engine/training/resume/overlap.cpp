#include "engine/training/resume/overlap.h"

namespace catena {

Overlap::Overlap(const Model& model, TextSink& next) : ledger_(model), next_(next) {
  for (const Mark& mark : model.bookmark().marks) ledger_.add(mark);
}

void Overlap::begin_document(const Document& document) {
  StrandSink::begin_document(document);
  next_.begin_document(document);
}

void Overlap::take(Strand& strand, std::string_view piece) {
  strand.follow(piece, 1, {&ledger_});
  next_.text(piece);
}

void Overlap::end_strand(const std::string& /*month*/, Strand& strand) {
  result_.bytes += strand.print.length();
  result_.learned_bytes += strand.known.length;
  if (strand.known.length > 0 && result_.first_learned_file.empty())
    result_.first_learned_file = document_.file;
}

Overlap::Result Overlap::finish() {
  end_file();
  return result_;
}

}  // namespace catena
