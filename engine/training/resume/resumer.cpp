#include "engine/training/resume/resumer.h"

#include <algorithm>
#include <utility>

#include "store/error.h"
#include "store/files/format.h"

namespace catena {
namespace {

// Shorter passages that two files share are taken for boilerplate, and learned in both.
constexpr uint64_t kLongMatch = 8 << 10;
// In a FingerprintIndex and a PrefixScan.
constexpr uint64_t kBytesPerFile = 32;
constexpr uint64_t kStartBits = uint64_t{1} << 22;

}  // namespace

Resumer::Resumer(MutableModel& model, std::span<const std::string> inputs,
                 const InputOptions& options, Sink& sink)
    : model_(model),
      inputs_(inputs),
      options_(options),
      sink_(sink),
      interrupted_(model.bookmark()) {}

PassReport Resumer::read(uint32_t pass, const std::function<void(TextSink&)>& read_inputs) {
  pass_ = {pass};
  append_to_log();
  stored_files_ = 0;
  model_.visit_log(kInputsLog, [&](const std::string& entry) {
    for (const Fingerprint& text : decode_fingerprints(entry)) note_start(text);
  });
  if (!interrupted_.fingerprints.empty() || (pass == 1 && interrupted_.last_digest != 0)) scan();

  LineHashes& lines = model_.records().lines;
  pass_.lacks_lines = pass == 1 && stored_files_ > 0 && lines.size() == 0;
  const uint64_t memory = model_.settings().memory, most_lines = LineHashes::most_lines(memory);
  const bool departs = pass == 1 && pass_.scan && pass_.scan->departs_from_interrupted();
  const bool budget_was_lowered = lines.indexed_size() > most_lines / 2;
  if (departs || budget_was_lowered) lines.trim_and_index(memory);
  filter_.emplace(lines, LineFilter::Options{pass, kLongMatch, &lines, most_lines},
                  static_cast<TextSink&>(*this));
  try {
    read_inputs(*filter_);
  } catch (const Error&) {
    filter_->salvage();
    throw;
  }
  filter_->finish();
  end_file();
  return std::exchange(pass_, {}).report;
}

void Resumer::end_run() {
  model_.records().lines.trim_and_index(model_.settings().memory);
  interrupted_.last_digest = 0;
}

void Resumer::tick(const InputProgress& progress) { sink_.tick(pass_.progress = progress); }

void Resumer::note_start(const Fingerprint& text) {
  ++stored_files_;
  if (text.passes < pass_.number) return;
  pass_.starts.resize(kStartBits);
  pass_.starts[text.start_digest % kStartBits] = true;
}

// False only if no section that begins with this piece can begin with a text that was learned.
bool Resumer::looks_familiar(std::string_view first_piece) const {
  if (pass_.starts.empty()) return false;
  // Of selected records, the first may not be the file's.
  if (first_piece.size() < TextHasher::kStartBytes || selects_records(options_)) return true;
  for (size_t size = 1; size <= TextHasher::kStartBytes; size *= 2)
    if (pass_.starts[checksum(first_piece.substr(0, size)) % kStartBits]) return true;
  return false;
}

void Resumer::scan() {
  append_to_log();
  pass_.scan.emplace(model_, interrupted_, inputs_, options_, pass_.number,
                     [&] { sink_.tick(pass_.progress); });
}

void Resumer::begin_section(Section& section, std::string_view first_piece) {
  if (document_.origin.piped) return;
  if (!pass_.scan && looks_familiar(first_piece)) scan();
  if (!pass_.scan) return;
  const KnownPrefix prefix =
      pass_.scan->prefix_of(document_, month_number(document_.month, options_));
  section.known = {.length = prefix.length, .digest = prefix.digest};
}

void Resumer::take_undated(std::string_view piece) {
  if (options_.date_field.empty() || selects_records(options_)) return;
  (pass_.undated ? *pass_.undated : pass_.undated.emplace()).add(piece);
}

void Resumer::take(Section& section, std::string_view piece) {
  if (section.hasher.length() < section.known.length) {
    const std::string_view old = piece.substr(0, section.known.length - section.hasher.length());
    piece.remove_prefix(old.size());
    skip(section, old);
    // A piece that goes on with new text is remembered below.
    if (pass_.lacks_lines && piece.empty()) filter_->append_piece_to(model_.records().lines);
    if (section.hasher.length() == section.known.length) end_prefix(section);
  }
  if (piece.empty()) return;
  if (filter_->piece_is_known()) {
    end_document();
    return skip(section, piece);
  }

  if (!in_document_) {
    close_interrupted();
    sink_.begin_document(document_);
    in_document_ = true;
  }
  filter_->append_piece_to(model_.records().lines);
  section.hasher.add(piece);  // last, so that a failure above leaves the piece unread
  pass_.bytes_of_file += piece.size();
  pass_.report.learned = true;
  sink_.text(piece);
}

void Resumer::skip(Section& section, std::string_view piece) {
  section.hasher.add(piece);
  pass_.bytes_of_file += piece.size();
  pass_.report.skipped_bytes += piece.size();
  if (pass_.months_skipped_in.empty() && pass_.report.skipped_files++ == 0)
    pass_.report.first_skipped_file = document_.file;
  pass_.months_skipped_in.insert(document_.month);
}

bool Resumer::has_skipped_in_section() const {
  return pass_.months_skipped_in.contains(document_.month);
}

// If the prefix is what an interrupted run had read, this run goes on as if it had read it.
void Resumer::end_prefix(Section& section) {
  const Fingerprint prefix = section.hasher.fingerprint(pass_.number);
  if (static_cast<uint32_t>(prefix.digest) != section.known.digest) throw_changed();

  std::vector<Fingerprint>& bookmark = interrupted_.fingerprints;
  const auto found =
      find_in_bookmark(bookmark, prefix, pass_.number, month_number(document_.month, options_));
  if (found == bookmark.end()) return;
  section.known = {};
  pass_.report.learned = true;
  if (found == bookmark.begin() && std::exchange(interrupted_.in_document, false)) {
    sink_.begin_document(document_);
    in_document_ = true;
  }
  bookmark.erase(found);
}

void Resumer::end_document() {
  if (std::exchange(in_document_, false)) sink_.end_document();
}

void Resumer::end_section(const std::string& /*month*/, Section& section) {
  if (section.hasher.length() < section.known.length) throw_changed();
  if (!section.has_grown()) return;
  for (const Fingerprint& text : section.fingerprints(pass_.number, options_)) store(text);
  interrupted_.last_digest = section.hasher.fingerprint(0).digest;
}

void Resumer::end_file() {
  const uint64_t before = stored_files_;
  SectionSink::end_file();
  if (pass_.undated && stored_files_ > before) {
    Fingerprint whole = pass_.undated->fingerprint(pass_.number);
    whole.alias = true;
    store(whole);
  }
  pass_.undated.reset();
  pass_.bytes_of_file = 0;
  pass_.months_skipped_in.clear();
}

// What is left of the bookmark will not be gone on with, so it stands as texts of its own.
void Resumer::close_interrupted() {
  const std::vector<Fingerprint> left = std::exchange(interrupted_.fingerprints, {});
  const uint32_t pass = std::exchange(interrupted_.in_document, false) ? left.front().passes : 1;
  for (const Fingerprint& text : left) store(text);
  if (!model_.stream().view.text.empty()) sink_.end_interrupted_document(pass);
}

void Resumer::store(const Fingerprint& text) {
  note_start(text);
  for_log_.push_back(text);
  ++unsaved_files_;
}

void Resumer::append_to_log() {
  if (!for_log_.empty()) model_.store().append(kInputsLog, encode(std::exchange(for_log_, {})));
}

// In whole megabytes, so that a few files make the same model as a pipe does.
uint64_t Resumer::counted_bytes() const { return stored_files_ * kBytesPerFile >> 20 << 20; }

void Resumer::save() {
  append_to_log();
  unsaved_files_ = 0;

  Bookmark& bookmark = model_.bookmark() = interrupted_;
  std::vector<Fingerprint>& open = bookmark.fingerprints;
  for (const auto& [month, section] : sections_) {
    if (!section.has_grown()) continue;
    open.push_back(section.hasher.fingerprint(pass_.number));
    open.back().month = month_number(month, options_);
    bookmark.last_digest = open.back().digest;
    if (!in_document_ || &section != section_) continue;
    std::swap(open.front(), open.back());
    bookmark.in_document = true;
  }
}

void Resumer::throw_changed() const {
  throw Error("{}: changed while it was being read; run the command again", document_.file);
}

}  // namespace catena
