#include "store/records/count_sum.h"

#include "store/records/count_editor.h"

namespace catena {

void CountSum::add(CountTrie& into, const CountTrie& from, uint64_t most_slots, const Step& step) {
  if (from.size() == 0) return;
  CountSum sum(into, from, 2 * (into.size() + from.size()) > most_slots);
  const Children bytes = from.children(from.root());
  uint64_t done = 0;
  const auto report = [&](uint32_t index) {
    done += bytes.nodes[index].count;
    step(std::min(1.0, 0.5 * done / from.bytes_counted()));
  };

  for (uint32_t i = 0; i < bytes.size; ++i) {
    sum.add_known(bytes, i, into.edit(into.root()), &into.totals_->root);
    report(i);
  }
  if (sum.may_overflow_) sum.make_room(most_slots);
  for (uint32_t i = 0; i < bytes.size; ++i) {
    sum.add_new(bytes, i, into.totals_->root);
    report(i);
  }
  into.totals_->bytes += from.bytes_counted();
}

uint32_t CountSum::level_of(uint32_t count) {
  const auto top_bits = [](float number) { return std::bit_cast<uint32_t>(number) >> 20; };
  return top_bits(std::max(count, 1U)) - top_bits(1);
}

Children CountSum::fetch_children(const CountNode& theirs) const {
  const Children children = from_.children(theirs);
  for (uint32_t i = 0; i < children.size; ++i) from_.prefetch_children(children.nodes[i]);
  return children;
}

// Brings the strings that are here up to date with one of `theirs` and all that begin with it. Its
// twin would be among `own`. `rest` is the string without its first byte, or null if that is new: a
// longer string that is new here puts one more byte before a child of `rest`. No block moves.
void CountSum::add_known(const Children& theirs, uint32_t index, const MutableChildren& own,
                         CountNode* rest) {
  const CountNode& node = theirs.nodes[index];
  const uint32_t twin = own.find(theirs.bytes[index]);
  const bool is_known = twin < own.size;
  if (is_known) {
    own.nodes[twin].count = std::min<uint64_t>(uint64_t{own.nodes[twin].count} + node.count, ~0U);
  } else if (may_overflow_) {
    ++strings_[level_of(node.count)];
  }
  if (node.fanout == 0 || !(is_known || rest != nullptr || may_overflow_)) return;

  const Children longer = fetch_children(node);
  const MutableChildren known = into_.edit(is_known ? own.nodes[twin] : CountNode{});
  const MutableChildren rests = into_.edit(rest != nullptr ? *rest : CountNode{});
  for (uint32_t i = 0; i < longer.size; ++i) {
    const uint32_t place = rests.find(longer.bytes[i]);
    const bool has_rest = rest != nullptr && place < rests.size;
    if (has_rest && known.find(longer.bytes[i]) == known.size && rests.breadths[place] < 255) {
      ++rests.breadths[place];
      ++rest->breadth;
    }
    add_known(longer, i, known, has_rest ? rests.nodes + place : nullptr);
  }
}

// No string is more frequent than its parts, so the parts of what stays stay too.
void CountSum::make_room(uint64_t most_slots) {
  walk_counts(into_, into_.root(), [&](const Children& siblings, uint32_t place, uint32_t) {
    ++strings_[level_of(siblings.nodes[place].count)];
    return true;
  });
  const double strings_per_slot =
      static_cast<double>(into_.size() + from_.size()) / (into_.slots() + from_.slots());
  const auto room = static_cast<uint64_t>(most_slots * strings_per_slot) + 1;
  least_level_ = kLevels;
  for (uint64_t kept = 0; least_level_ > 0 && (kept += strings_[least_level_ - 1]) <= room;)
    --least_level_;
  if (least_level_ == 0) return;
  CountEditor(into_).prune(
      [&](std::string_view, uint32_t count, uint8_t&) { return level_of(count) >= least_level_; });
}

// Adds what is missing of one of `theirs` and of all that begin with it. Blocks move meanwhile, so
// `parent` must not lie in one.
void CountSum::add_new(const Children& theirs, uint32_t index, CountNode& parent) {
  const CountNode& other = theirs.nodes[index];
  const uint32_t place = into_.children(parent).find(theirs.bytes[index]);
  const bool is_new = place == parent.fanout;
  if (is_new) {
    if (level_of(other.count) < least_level_) return;
    into_.add_child(parent, theirs.bytes[index]);
    ++into_.totals_->nodes;
  }
  CountNode node = is_new ? CountNode{0, other.count, 0, 0} : into_.children(parent).nodes[place];
  if (other.fanout > 0) {
    const Children longer = fetch_children(other);
    for (uint32_t i = 0; i < longer.size; ++i) add_new(longer, i, node);
  }

  // Their breadth also counts the starts of documents, and strings that they have dropped.
  const MutableChildren own = into_.edit(parent);
  const uint8_t breadth = std::max(own.breadths[place], theirs.breadths[index]);
  parent.breadth += breadth - own.breadths[place];
  own.breadths[place] = breadth;
  own.nodes[place] = node;
}

}  // namespace catena
