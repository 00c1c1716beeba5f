#include "engine/input/shards.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/text/utf8.h"

namespace catena {
namespace {

constexpr size_t kToDocumentEnd = 16 << 10;
constexpr size_t kToLineEnd = 32 << 10;
constexpr size_t kToCharacterEnd = 64 << 10;

// The fractions of the golden ratio and of the root of 2, whose multiples spread evenly.
constexpr uint64_t kGolden = 0x9e3779b97f4a7c15;
constexpr uint64_t kRootOfTwo = 0x6a09e667f3bcc909;

using Wide = unsigned __int128;

// How much of `piece` belongs to a block that has `before` bytes; npos if it does not end here.
size_t rest_of_block(std::string_view piece, size_t before) {
  const auto left_to = [&](size_t length) { return length - std::min(length, before); };
  size_t end = left_to(kToCharacterEnd);
  const size_t line_end = piece.substr(0, end).find('\n', left_to(kToLineEnd));
  if (line_end != piece.npos) return line_end + 1;
  while (end < piece.size() && end < left_to(kToCharacterEnd + U8_MAX_LENGTH) &&
         U8_IS_TRAIL(piece[end]))
    ++end;
  return end < piece.size() ? end : piece.npos;
}

}  // namespace

std::vector<Portion> portions_of(std::span<const uint64_t> sizes, Shard shard) {
  std::vector<uint64_t> row(sizes.size());
  std::iota(row.begin(), row.end(), 0);
  std::ranges::sort(row, {}, [](uint64_t file) { return file * kGolden; });
  const auto length_of = [&](uint64_t file) { return std::max<uint64_t>(sizes[file], 1); };
  Wide total = 0;
  for (const uint64_t file : row) total += length_of(file);
  const uint64_t begin = total * shard.index / shard.count;
  const uint64_t end = total * (shard.index + 1) / shard.count;

  std::vector<Portion> portions(sizes.size());
  uint64_t start = 0;
  for (const uint64_t file : row) {
    const uint64_t size = length_of(file);
    const auto within = [&](uint64_t at) { return std::clamp(at, start, start + size) - start; };
    Portion& portion = portions[file] = {within(begin), within(end), size};
    if (shard.whole_files) {
      const bool begins_here = portion.begin == 0 && !portion.is_empty();
      portion = {0, begins_here ? size : 0, size};
    }
    portion.member = file << 32;
    start += size;
  }
  return portions;
}

void PortionFilter::begin_file(const Portion& portion) {
  portion_ = portion;
  hash_ = portion.member * kRootOfTwo;
  next_block();
}

void PortionFilter::text(std::string_view piece) {
  while (!piece.empty()) {
    const size_t rest = rest_of_block(piece, block_bytes_);
    const std::string_view part = piece.substr(0, rest);
    if (is_ours_ && !part.empty()) {
      if (!std::exchange(is_open_, true)) next_.begin_document(document_);
      next_.text(part);
    }
    block_bytes_ += part.size();
    piece.remove_prefix(part.size());
    if (rest != piece.npos) next_block();
  }
}

void PortionFilter::end_document() {
  close();
  if (block_bytes_ >= kToDocumentEnd) next_block();
}

void PortionFilter::next_block() {
  hash_ += kGolden;
  const uint64_t place = Wide{hash_} * portion_.size >> 64;
  is_ours_ = place >= portion_.begin && place < portion_.end;
  block_bytes_ = 0;
  if (!is_ours_) close();
}

void PortionFilter::close() {
  if (std::exchange(is_open_, false)) next_.end_document();
}

}  // namespace catena
