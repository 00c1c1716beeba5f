#include "engine/model/format1.h"

#include <bit>

#include "engine/model/removal.h"
#include "store/files/format.h"

namespace catena::format1 {
namespace {

// A node's children lie in one block of a power of two of slots: first a byte for each slot, then a
// continuation count for each, which follows from the plain counts, then a Node for each.
struct Node {
  uint32_t block;
  uint32_t count;
  uint16_t children;
  uint16_t continuations;
};
constexpr uint64_t kSlotBytes = 2 + sizeof(Node);

// Where the region "totals" had the bytes counted, and the root.
constexpr uint64_t kBytesCountedOffset = 7 * 256 + 16, kRootOffset = kBytesCountedOffset + 8;

uint64_t offset_of_child(uint32_t block, uint32_t children, uint32_t place) {
  return block * kSlotBytes + 2 * std::bit_ceil(children) + place * sizeof(Node);
}

// Every occurrence of a string is the end of one a byte longer, unless it begins a document or the
// longer one was dropped. Such occurrences are added as if they began a document, so each string
// keeps its count.
class Converter {
 public:
  Converter(const Region& trie, Counts& counts)
      : trie_(trie), counts_(counts), in_longer_(trie.size() / sizeof(Node) + 1) {}

  void convert(const Node& root) {
    for_each_child(root, [&](uint8_t, uint64_t, const Node& child) { sum(child, root, 1); });
    add(root, ~ContextBytes{0} / 255 * Counts::kBeforeDocument, 0, false);
    counts_.add(counts_.longest_table(), longest_);
    counts_.add(counts_.line_start_table(), line_starts_);
  }

 private:
  // Calls visit(byte, offset, node).
  template <class Visit>
  void for_each_child(const Node& parent, Visit visit) const {
    for (uint32_t place = 0; place < parent.children; ++place)
      trie_.prefetch(node_at(offset_of_child(parent.block, parent.children, place)).block *
                     kSlotBytes);
    for (uint32_t place = 0; place < parent.children; ++place) {
      const uint64_t offset = offset_of_child(parent.block, parent.children, place);
      visit(load_as<uint8_t>(trie_.at(parent.block * kSlotBytes + place)), offset, node_at(offset));
    }
  }
  Node node_at(uint64_t offset) const { return load_as<Node>(trie_.at(offset)); }

  // `suffix` is the node's string without its first byte.
  void sum(const Node& node, const Node& suffix, uint32_t length) {
    if (length > counts_.order() || suffix.children == 0) return;
    for_each_child(node, [&](uint8_t byte, uint64_t, const Node& child) {
      const std::byte* const bytes = trie_.at(suffix.block * kSlotBytes);
      const auto* const found =
          static_cast<const std::byte*>(std::memchr(bytes, byte, suffix.children));
      if (found == nullptr) return;
      const uint64_t offset = offset_of_child(suffix.block, suffix.children, found - bytes);
      uint32_t& longer = in_longer_[offset / sizeof(Node)];
      longer += std::min(child.count, ~longer);
      if (child.children > 0) sum(child, node_at(offset), length + 1);
    });
  }

  // `context` ends in the node's string. With `begins_line`, that has one line feed, at its start.
  void add(const Node& node, ContextBytes context, uint32_t length, bool begins_line) {
    if (length > counts_.order()) return;
    for_each_child(node, [&](uint8_t byte, uint64_t offset, const Node& child) {
      if (const uint32_t longer = in_longer_[offset / sizeof(Node)]; child.count > longer)
        queue(counts_.longest_table(), longest_, {context, child.count - longer, byte});
      if (begins_line && length < counts_.order() && child.count > 0)
        queue(counts_.line_start_table(), line_starts_,
              {Counts::line_start(context, length - 1), child.count, byte});
      add(child, context << 8 | byte, length + 1, byte == '\n' ? length == 0 : begins_line);
    });
  }

  void queue(uint32_t table, std::vector<NGram>& ngrams, const NGram& ngram) {
    ngrams.push_back(ngram);
    if (ngrams.size() < 4 * Counts::kBatch) return;
    counts_.add(table, ngrams);
    ngrams.clear();
  }

  const Region& trie_;
  Counts& counts_;
  std::vector<uint32_t> in_longer_;  // by node: its occurrences within the strings a byte longer
  std::vector<NGram> longest_, line_starts_;
};

}  // namespace

void upgrade(Records& records, Stream& stream, const Records::Regions& regions) {
  remove_categories(records, stream, [](CategoryId) { return false; });  // closes the gaps

  const Region& totals = regions("totals");
  const auto bytes_counted = load_as<uint64_t>(totals.at(kBytesCountedOffset));
  const auto root = load_as<Node>(totals.at(kRootOffset));
  records.create_counts();
  Region& trie = regions("counts");
  if (records.counts.order() > 0) Converter(trie, records.counts).convert(root);
  records.counts.totals().bytes = bytes_counted;
  trie.resize(0);
  *records.format = kFormatVersion;
}

// The first was the smoothing, which does not suit the present counts.
void read_fitted(std::span<const std::string_view> cells, Records& records) {
  const auto read = [&](size_t index, auto& cell) {
    if (cells.size() != 4 || cells[index].size() != sizeof *cell)
      throw CorruptData("its fitted numbers are miscounted");
    std::memcpy(&*cell, cells[index].data(), sizeof *cell);
  };
  read(1, records.line_ends);
  read(2, records.rank_weights);
  read(3, records.lengths);
}

CountsReader::CountsReader(uint32_t order, uint32_t distinct_bytes)
    : order_(order), distinct_bytes_(distinct_bytes) {
  if (order > 0) open(distinct_bytes);
}

// Returns the block for so many children.
uint32_t CountsReader::open(uint32_t children) {
  if (children > (open_.size() > order_ ? 0 : 256))
    throw CorruptData("a counted string has too many children");
  const auto block = static_cast<uint32_t>(trie_.size() / kSlotBytes);
  if (children > 0) trie_.resize(trie_.size() + std::bit_ceil(children) * kSlotBytes);
  open_.push_back({block, children, 0});
  while (!open_.empty() && open_.back().filled == open_.back().children) open_.pop_back();
  return block;
}

void CountsReader::append(uint8_t last_byte, uint32_t count, uint32_t children) {
  if (open_.empty()) throw CorruptData("it has more counts than their trie holds");
  const Open parent = open_.back();
  ++open_.back().filled;
  const Node node{open(children), count, static_cast<uint16_t>(children), 0};
  store_as(trie_.at(parent.block * kSlotBytes + parent.filled), last_byte);
  store_as(trie_.at(offset_of_child(parent.block, parent.children, parent.filled)), node);
}

void CountsReader::add_to(Counts& counts) {
  if (!open_.empty()) throw CorruptData("some of its counts are missing");
  if (order_ > 0)
    Converter(trie_, counts).convert({0, 0, static_cast<uint16_t>(distinct_bytes_), 0});
}

}  // namespace catena::format1
