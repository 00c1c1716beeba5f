#include "store/records/count_sum.h"

#include "store/records/count_editor.h"

namespace catena {

void CountSum::add(CountTrie& into, const CountTrie& from, uint64_t most_slots, const Step& step) {
  if (from.size() == 0) return;
  CountSum sum(into, from, into.slots() + from.slots() > most_slots);
  const Children bytes = from.children(from.root());
  uint64_t done = 0;
  const auto report = [&](uint32_t index) {
    done += bytes.nodes[index].count;
    step(std::min(1.0, 0.5 * done / from.bytes_counted()));
  };

  for (uint32_t i = 0; i < bytes.size; ++i) {
    sum.add_known(bytes, i, 1, into.edit(into.root()), &into.totals_->root);
    report(i);
  }
  if (sum.may_overflow_) sum.make_room(most_slots);
  for (uint32_t i = 0; i < bytes.size; ++i) {
    sum.add_new(bytes, i, 1, into.totals_->root);
    report(i);
  }
  into.totals_->bytes += from.bytes_counted();
}

uint32_t CountSum::rank_of(uint32_t count, uint32_t length) {
  const auto top_bits = [](float number) { return std::bit_cast<uint32_t>(number) >> 20; };
  return (top_bits(std::max(count, 1U)) - top_bits(1) + 1) * kLengths - length;
}

// A walk in depth waits for memory at every step. So where a frequent string has rare children, all
// that lies below those is first fetched in breadth, with many misses at a time.
void CountSum::fetch_below(const CountTrie& trie, const CountNode& node) {
  queue_.assign(1, node);
  for (size_t next = 0; next < queue_.size(); ++next) {
    const Children children = trie.children(queue_[next]);
    for (const CountNode& child : std::span(children.nodes, children.size)) {
      if (child.fanout == 0) continue;
      trie.prefetch_children(child);
      if (child.count <= kRare) queue_.push_back(child);
    }
  }
}

// Brings the strings that are here up to date with one of `theirs` and all that begin with it. Its
// twin would be among `own`. `rest` is the string without its first byte, or null if that is new: a
// longer string that is new here puts one more byte before a child of `rest`. No block moves.
void CountSum::add_known(const Children& theirs, uint32_t index, uint32_t length,
                         const MutableChildren& own, CountNode* rest) {
  const CountNode& node = theirs.nodes[index];
  const uint32_t twin = own.find(theirs.bytes[index]);
  const bool is_known = twin < own.size;
  if (is_known) {
    own.nodes[twin].count = std::min<uint64_t>(uint64_t{own.nodes[twin].count} + node.count, ~0U);
  } else if (may_overflow_) {
    ++strings_[rank_of(node.count, length)];
  }
  if (node.fanout == 0 || !(is_known || rest != nullptr || may_overflow_)) return;

  if (node.count > kRare) fetch_below(from_, node);
  if (node.count > kRare && is_known) fetch_below(into_, own.nodes[twin]);
  const Children longer = from_.children(node);
  const MutableChildren known = into_.edit(is_known ? own.nodes[twin] : CountNode{});
  const MutableChildren rests = into_.edit(rest != nullptr ? *rest : CountNode{});
  for (uint32_t i = 0; i < longer.size; ++i) {
    const uint32_t place = rests.find(longer.bytes[i]);
    const bool has_rest = rest != nullptr && place < rests.size;
    if (has_rest && known.find(longer.bytes[i]) == known.size && rests.breadths[place] < 255) {
      ++rests.breadths[place];
      ++rest->breadth;
    }
    add_known(longer, i, length + 1, known, has_rest ? rests.nodes + place : nullptr);
  }
}

// No string ranks above its parts, so the parts of what stays stay too.
void CountSum::make_room(uint64_t most_slots) {
  walk_counts(into_, into_.root(), [&](const Children& siblings, uint32_t place, uint32_t length) {
    ++strings_[rank_of(siblings.nodes[place].count, length)];
    return true;
  });
  const uint64_t room = most_slots * 4 / 5;  // some slots are unused
  least_rank_ = kRanks;
  for (uint64_t kept = 0; least_rank_ > 0 && (kept += strings_[least_rank_ - 1]) <= room;)
    --least_rank_;
  if (least_rank_ == 0) return;
  CountEditor(into_).prune([&](std::string_view text, uint32_t count, uint8_t&) {
    return rank_of(count, text.size()) >= least_rank_;
  });
}

// Adds what is missing of one of `theirs` and of all that begin with it. Blocks move meanwhile, so
// `parent` must not lie in one.
void CountSum::add_new(const Children& theirs, uint32_t index, uint32_t length, CountNode& parent) {
  const CountNode& other = theirs.nodes[index];
  const uint32_t place = into_.children(parent).find(theirs.bytes[index]);
  const bool is_new = place == parent.fanout;
  if (is_new) {
    if (rank_of(other.count, length) < least_rank_) return;
    into_.add_child(parent, theirs.bytes[index]);
    ++into_.totals_->nodes;
  }
  CountNode node = is_new ? CountNode{0, other.count, 0, 0} : into_.children(parent).nodes[place];
  if (other.fanout > 0) {
    if (other.count > kRare) fetch_below(from_, other);
    if (other.count > kRare) fetch_below(into_, node);
    const Children longer = from_.children(other);
    for (uint32_t i = 0; i < longer.size; ++i) add_new(longer, i, length + 1, node);
  }

  // Their breadth also counts the starts of documents, and strings that they have dropped.
  const MutableChildren own = into_.edit(parent);
  const uint8_t breadth = std::max(own.breadths[place], theirs.breadths[index]);
  parent.breadth += breadth - own.breadths[place];
  own.breadths[place] = breadth;
  own.nodes[place] = node;
}

}  // namespace catena
