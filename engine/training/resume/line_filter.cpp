#include "engine/training/resume/line_filter.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "engine/text/utf8.h"
#include "store/files/format.h"

namespace catena {
namespace {

// A block ends when it has so many bytes or lines.
constexpr size_t kBlockBytes = 256 << 10;
constexpr size_t kBlockLines = 8 << 10;
// The lines before a piece that are kept with it, so that a later match can tell where it belongs.
constexpr size_t kContextLines = 16;

constexpr size_t kLongLine = 256;
constexpr size_t kShortestPart = 64;
constexpr size_t kLongestPart = 1024;

// The length of the line that `text` begins with; 0 if that depends on text still to come.
size_t line_length(std::string_view text, bool is_all) {
  if (const size_t end = text.substr(0, kLongLine).find('\n'); end != text.npos) return end + 1;
  if (is_all && text.size() <= kLongLine) return text.size();
  if (!is_all && text.size() < kLongestPart + U8_MAX_LENGTH) return 0;

  size_t end = kShortestPart;
  for (; end < std::min(text.size(), kLongestPart) && text[end - 1] != '\n'; ++end) {
    uint64_t last_bytes = 0;
    std::memcpy(&last_bytes, &text[end - sizeof last_bytes], sizeof last_bytes);
    if (last_bytes * 0x9e3779b97f4a7c15 >> 57 == 1) break;
  }
  const size_t limit = std::min(text.size(), end + U8_MAX_LENGTH - 1);
  while (end < limit && U8_IS_TRAIL(text[end])) ++end;
  return end;
}

LineHashes::Hash hash_of(std::string_view line, uint32_t pass) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  return 1 + checksum(line, pass) % UINT16_MAX;
}

}  // namespace

LineFilter::LineFilter(const LineHashes& old, const Options& options, TextSink& next)
    : options_(options), matcher_(old, options.long_match), next_(next) {}

void LineFilter::begin_document(const Document& document) {
  if (document.origin != file_) pass_on(true);
  file_ = document.origin;
  is_direct_ = file_.piped && options_.piped_lines != nullptr;
  boundaries_.push_back({lines_.size(), true, document});
  if (is_direct_) pass_on(false);
}

void LineFilter::text(std::string_view piece) {
  for (size_t at = 0; at < piece.size(); at += kLargestPiece) {
    const std::string_view part = piece.substr(at, kLargestPiece);
    text_ += part;
    cut_lines(false);
    if (!is_direct_) continue;
    pass_on(false);
    in_next_ = true;
    next_.text(part);
    in_next_ = false;
  }
}

void LineFilter::end_document() {
  cut_lines(true);
  boundaries_.push_back({lines_.size(), false});
  if (is_direct_ || boundaries_.size() >= kBlockLines) pass_on(false);
}

void LineFilter::tick(const InputProgress& progress) {
  in_next_ = true;
  next_.tick(progress);
  in_next_ = false;
}

void LineFilter::salvage() {
  if (in_next_) return;
  if (!boundaries_.empty() && boundaries_.back().begins) boundaries_.pop_back();
  if (boundaries_.empty()) return;
  lines_.resize(boundaries_.back().line);
  pass_on(true);
}

void LineFilter::cut_lines(bool ends_document) {
  for (size_t size = 0;
       (size = line_length(std::string_view(text_).substr(cut_), ends_document));) {
    // A full block waits for one more line, so that a document's end stays with its text.
    if (cut_ >= kBlockBytes || lines_.size() >= kBlockLines) pass_on(false);
    lines_.push_back({hash_of({&text_[cut_], size}, options_.pass), static_cast<uint16_t>(size)});
    cut_ += size;
  }
}

void LineFilter::pass_on(bool ends_file) {
  if (!is_direct_) matcher_.match(lines_, context_, ends_file);
  in_next_ = true;
  size_t line = context_, offset = 0;
  for (const Boundary& boundary : boundaries_) {
    pass_on_lines(std::exchange(line, boundary.line), boundary.line, offset);
    boundary.begins ? next_.begin_document(boundary.document) : next_.end_document();
  }
  pass_on_lines(line, lines_.size(), offset);
  in_next_ = false;

  boundaries_.clear();
  text_.erase(0, std::exchange(cut_, 0));
  context_ = ends_file ? 0 : std::min(lines_.size(), kContextLines);
  lines_.erase(lines_.begin(), lines_.end() - context_);
}

void LineFilter::pass_on_lines(size_t first, size_t end, size_t& offset) {
  for (size_t last = first; first < end; first = last) {
    size_t bytes = 0;
    while (last < end && lines_[last].known == lines_[first].known &&
           bytes + lines_[last].bytes <= kLargestPiece)
      bytes += lines_[last++].bytes;
    piece_ = std::span(lines_).subspan(first, last - first);
    is_direct_ ? append_piece_to(*options_.piped_lines) : next_.text({&text_[offset], bytes});
    piece_ = {};
    offset += bytes;
  }
}

void LineFilter::append_piece_to(LineHashes& hashes) const {
  if (piece_.empty() || hashes.size() >= options_.most_lines) return;
  const size_t context = std::min<size_t>(piece_.data() - lines_.data(), kContextLines);
  const auto all = std::span(piece_.data() - context, context + piece_.size()) |
                   std::views::transform(&Line::hash) | std::ranges::to<std::vector>();
  hashes.append(std::span(all).first(context), std::span(all).subspan(context));
}

}  // namespace catena
