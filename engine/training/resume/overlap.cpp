#include "engine/training/resume/overlap.h"

namespace catena {

Overlap::Overlap(const Model& model, TextSink& next) : counter_(model), next_(next) {}

void Overlap::begin_document(const Document& document) {
  counter_.filter.begin_document(document);
  next_.begin_document(document);
}

void Overlap::text(std::string_view piece) {
  counter_.filter.text(piece);
  next_.text(piece);
}

void Overlap::end_document() {
  counter_.filter.end_document();
  next_.end_document();
}

Overlap::Result Overlap::finish() {
  counter_.filter.finish();
  counter_.end_file();
  return counter_.result;
}

Overlap::Counter::Counter(const Model& model)
    : filter(model.records().lines, {.long_match = 1024}, *this), learned_(model, 1) {
  for (const Fingerprint& text : model.bookmark().fingerprints) learned_.add(text);
}

void Overlap::Counter::take(Section& section, std::string_view piece) {
  section.follow(piece, {&learned_});
  uint64_t& matched = matched_[document_.month];
  if (filter.piece_is_known()) matched += piece.size();
  if (section.known.length + piece.size() > section.hasher.length())
    matched = std::min(filter.piece_is_known() ? piece.size() : 0,
                       section.hasher.length() - section.known.length);
}

void Overlap::Counter::end_section(const std::string& month, Section& section) {
  const uint64_t learned = section.known.length + std::exchange(matched_[month], 0);
  result.bytes += section.hasher.length();
  result.learned_bytes += learned;
  if (learned > 0 && result.first_learned_file.empty()) result.first_learned_file = document_.file;
}

}  // namespace catena
