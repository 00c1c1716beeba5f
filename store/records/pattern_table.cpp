#include "store/records/pattern_table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "store/records/live_map.h"

namespace catena {
namespace {

// Blocks hold 64, 128, 256, ... bytes.
uint32_t size_class_of(const Pattern& pattern) {
  const uint64_t bytes = uint64_t{pattern.template_bytes} + pattern.example_bytes;
  return std::bit_width((std::max<uint64_t>(bytes, 1) - 1) / PatternTable::TextPool::kUnitBytes);
}
uint64_t units_of(const Pattern& pattern) { return uint64_t{1} << size_class_of(pattern); }

// The key under which a pattern is listed however common its words are.
uint32_t key_of_all_words(LogTokens tokens) {
  uint64_t key = 1;
  for (const LogToken& token : tokens)
    if (token.is_word()) key = std::rotl((key ^ token.hash) * 0x9e3779b97f4a7c15, 32);
  return static_cast<uint32_t>(key);
}

}  // namespace

uint64_t PatternTable::bytes_in_use() const {
  return size() * sizeof(Pattern) + totals_->text_units * TextPool::kUnitBytes +
         totals_->index_entries * 4 * sizeof(Entry);
}

std::string_view PatternTable::texts_of(PatternRef ref) const {
  const Pattern& pattern = patterns_[ref];
  return {reinterpret_cast<const char*>(texts_.at(pattern.block, units_of(pattern))),
          size_t{pattern.template_bytes} + pattern.example_bytes};
}

std::string PatternTable::template_text(PatternRef ref) const {
  std::vector<LogToken> tokens;
  decode_template(encoded_template(ref), tokens);
  return catena::template_text(tokens);
}

std::vector<PatternRef> PatternTable::all() const {
  std::vector<PatternRef> refs;
  for (uint64_t ref = 1; ref < patterns_.size(); ++ref)
    if (patterns_[PatternRef(ref)].id != 0) refs.push_back(PatternRef(ref));
  std::ranges::sort(refs, {}, [&](PatternRef ref) { return patterns_[ref].id; });
  return refs;
}

// Visits the patterns listed under `key`, and returns the empty place that ends the search.
template <class Visit>
uint64_t PatternTable::for_each_entry(uint32_t key, Visit visit) const {
  const uint64_t mask = index_.size() - 1;
  uint64_t place = key & mask;
  for (uint64_t steps = 0; index_[place].pattern != kNoPattern; place = (place + 1) & mask) {
    if (++steps > mask) throw CorruptData("the index of patterns has no empty place");
    if (index_[place].key == key) visit(index_[place].pattern);
  }
  return place;
}

void PatternTable::find_related(LogTokens tokens, std::vector<PatternRef>& found) const {
  found.clear();
  if (size() == 0) return;
  const auto note = [&](PatternRef ref) { found.push_back(ref); };
  for_each_entry(key_of_all_words(tokens), note);
  for (const LogToken& token : tokens)
    if (token.is_word()) for_each_entry(token.hash, note);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
}

// Lists the pattern under `key`, unless `most` others are there. Returns how many others are.
size_t PatternTable::list_under(uint32_t key, PatternRef ref, size_t most) {
  size_t others = 0;
  bool is_listed = false;
  const uint64_t place = for_each_entry(key, [&](PatternRef other) {
    is_listed |= other == ref;
    ++others;
  });
  if (is_listed) return 0;
  if (others < most) {
    index_[place] = {key, ref};
    ++totals_->index_entries;
  }
  return others;
}

void PatternTable::unlist(uint32_t key, PatternRef ref) {
  const uint64_t mask = index_.size() - 1;
  uint64_t hole = key & mask;
  for (; index_[hole].key != key || index_[hole].pattern != ref; hole = (hole + 1) & mask)
    if (index_[hole].pattern == kNoPattern) return;
  // Later entries move back, unless that would put them before the place where their search starts.
  for (uint64_t next = (hole + 1) & mask; index_[next].pattern != kNoPattern;
       next = (next + 1) & mask) {
    if (((next - index_[next].key) & mask) < ((next - hole) & mask)) continue;
    index_[hole] = index_[next];
    hole = next;
  }
  index_[hole] = {};
  --totals_->index_entries;
}

void PatternTable::index(PatternRef ref) {
  std::vector<LogToken> tokens;
  decode_template(encoded_template(ref), tokens);
  const uint64_t most = totals_->index_entries + tokens.size() + 1;
  if (2 * most > index_.size()) resize_index(most);

  list_under(key_of_all_words(tokens), ref, SIZE_MAX);
  std::pair<size_t, uint32_t> rarest{SIZE_MAX, 0};
  for (const LogToken& token : tokens)
    if (token.is_word())
      rarest = std::min(rarest, {list_under(token.hash, ref, kPatternsPerWord), token.hash});
  if (rarest.first != SIZE_MAX && std::ranges::any_of(tokens, &LogToken::words))
    list_under(rarest.second, ref, SIZE_MAX);
}

void PatternTable::resize_index(uint64_t entries) {
  std::vector<Entry> kept;
  for (uint64_t place = 0; place < index_.size(); ++place)
    if (index_[place].pattern != kNoPattern) kept.push_back(index_[place]);
  index_.resize(0);
  index_.resize(std::bit_ceil(2 * entries));
  for (const Entry entry : kept) index_[for_each_entry(entry.key, [](PatternRef) {})] = entry;
}

PatternRef PatternTable::add(LogTokens tokens, std::string_view example,
                             const PatternCounts& counts, uint64_t id) {
  if (patterns_.size() == 0) {
    patterns_.resize(1);
    texts_.create();
  }
  Pattern pattern{};
  pattern.id = id != 0 ? id : totals_->last_id + 1;
  pattern.counts = counts;
  auto ref = PatternRef(totals_->first_free);
  if (ref != kNoPattern) {
    totals_->first_free = patterns_[ref].block;
  } else {
    if (patterns_.size() == UINT32_MAX) throw Error("there are too many patterns for one model");
    ref = PatternRef(patterns_.size());
    patterns_.resize(patterns_.size() + 1);
  }
  patterns_[ref] = pattern;
  totals_->last_id = std::max(totals_->last_id, pattern.id);
  ++totals_->patterns;
  rewrite(ref, tokens, example);
  return ref;
}

void PatternTable::rewrite(PatternRef ref, LogTokens tokens, std::string_view example) {
  std::string bytes = encode_template(tokens);
  const uint64_t signature = signature_of(tokens);
  bytes += example;
  Pattern& pattern = patterns_[ref];
  if (pattern.block != 0) release(ref);
  pattern.signature = signature;
  pattern.template_bytes = bytes.size() - example.size();
  pattern.example_bytes = example.size();
  pattern.block = texts_.allocate(size_class_of(pattern), units_of(pattern));
  totals_->text_units += units_of(pattern);
  std::memcpy(texts_.at(pattern.block, units_of(pattern)), bytes.data(), bytes.size());
  index(ref);
  ++changes_;
}

// Takes the pattern out of the index, and wipes its texts.
void PatternTable::release(PatternRef ref) {
  std::vector<LogToken> tokens;
  decode_template(encoded_template(ref), tokens);
  unlist(key_of_all_words(tokens), ref);
  for (const LogToken& token : tokens)
    if (token.is_word()) unlist(token.hash, ref);
  const Pattern& pattern = patterns_[ref];
  texts_.release(pattern.block, size_class_of(pattern), units_of(pattern));
  totals_->text_units -= units_of(pattern);
}

void PatternTable::remove(PatternRef ref) {
  release(ref);
  Pattern& pattern = patterns_[ref] = {};
  pattern.block = std::exchange(totals_->first_free, static_cast<uint64_t>(ref));
  --totals_->patterns;
  ++changes_;
}

void PatternTable::remove_stalest(const std::function<bool()>& is_enough) {
  std::vector<PatternRef> refs = all();
  std::ranges::stable_sort(refs, std::greater(),
                           [&](PatternRef ref) { return patterns_[ref].counts.last_seen; });
  for (; !refs.empty() && !is_enough(); refs.pop_back()) remove(refs.back());
}

void PatternTable::pack() {
  if (patterns_.size() == 0) return;
  LiveMap live(texts_);
  for (const PatternRef ref : all()) live.keep(patterns_[ref].block, units_of(patterns_[ref]));
  live.settle();
  std::vector<PatternRef> moved(patterns_.size());
  uint64_t end = 1;
  for (uint64_t ref = 1; ref < moved.size(); ++ref) {
    Pattern pattern = patterns_[PatternRef(ref)];
    if (pattern.id == 0) continue;
    pattern.block = live.new_place(pattern.block);
    patterns_[moved[ref] = PatternRef(end++)] = pattern;
  }
  live.slide();
  patterns_.resize(end);
  totals_->first_free = 0;
  for (uint64_t place = 0; place < index_.size(); ++place)
    index_[place].pattern = moved.at(static_cast<size_t>(index_[place].pattern));
  resize_index(totals_->index_entries);
  ++changes_;
}

void PatternTable::check() const {
  const std::vector<PatternRef> refs = all();
  if (refs.size() != size() || (!refs.empty() && !std::has_single_bit(index_.size())))
    throw CorruptData("the patterns do not add up to their total");
  std::vector<LogToken> tokens;
  uint64_t previous_id = 0, units = 0;
  for (const PatternRef ref : refs) {
    const Pattern& pattern = patterns_[ref];
    if (pattern.id == std::exchange(previous_id, pattern.id) || pattern.id > totals_->last_id)
      throw CorruptData("pattern {} has an id that is not its own", pattern.id);
    decode_template(encoded_template(ref), tokens);
    bool is_listed = false;
    for_each_entry(key_of_all_words(tokens), [&](PatternRef other) { is_listed |= other == ref; });
    if (!is_listed || pattern.signature != signature_of(tokens))
      throw CorruptData("pattern {} cannot be found by its words", pattern.id);
    units += units_of(pattern);
  }
  uint64_t entries = 0;
  for (uint64_t place = 0; place < index_.size(); ++place) {
    if (index_[place].pattern == kNoPattern) continue;
    if (patterns_[index_[place].pattern].id == 0) throw CorruptData("a removed pattern is listed");
    ++entries;
  }
  if (units != totals_->text_units || entries != totals_->index_entries)
    throw CorruptData("the patterns' texts or words do not add up");
}

}  // namespace catena
