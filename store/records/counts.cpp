#include "store/records/counts.h"

#include <algorithm>
#include <format>

#include "store/records/live_map.h"
#include "store/records/tiling.h"

namespace catena {
namespace {

// The lengths of context below a model's order. These score as well as all lengths together, in
// under half the space.
constexpr std::array<uint32_t, Counts::kMaxTables - 2> kLengths = {0, 1, 2, 3, 4, 5, 8, 12};

using Keys = std::array<ContextTable::Key, Counts::kBatch>;
using Found = std::array<ContextTable::Place, Counts::kBatch>;

// Places in a batch. Adding takes no branch, since which list a place joins cannot be guessed.
struct Places {
  void add_if(bool wanted, size_t place) {
    places[size] = place;
    size += wanted ? 1 : 0;
  }
  const uint16_t* begin() const { return places.data(); }
  const uint16_t* end() const { return places.data() + size; }

  std::array<uint16_t, Counts::kBatch + 1> places;
  size_t size = 0;
};

}  // namespace

ContextBytes context_of(std::string_view text) {
  ContextBytes context = 0;
  for (const uint8_t byte : text.substr(text.size() - std::min<size_t>(text.size(), kMaxOrder)))
    context = context << 8 | byte;
  return context;
}

std::string text_of(ContextBytes context, uint32_t length) {
  std::string text(kMaxOrder, '\0');
  write_text(context, length, text.data());
  text.resize(length);
  return text;
}

Counts::Counts(const Regions& regions, SuccessorPool successors, Cell<CountTotals> totals,
               uint32_t order)
    : successors_(successors), totals_(totals), order_(order) {
  if (order == 0) return;
  for (const uint32_t length : kLengths)
    if (length < order) tables_.emplace_back(regions(std::format("contexts-{}", length)), length);
  tables_.emplace_back(regions(std::format("contexts-{}", order)), order);
  tables_.emplace_back(regions("line-starts"), order);
}

void Counts::create() {
  for (ContextTable& table : tables_) table.create();
  if (order_ > 0) successors_.pool().create();
}

uint64_t Counts::bytes() const {
  uint64_t bytes = successors_.totals().units * SuccessorPool::Pool::kUnitBytes;
  for (const ContextTable& table : tables_) bytes += table.size() * table.bytes_per_context();
  return bytes;
}

void Counts::count(std::string_view text, size_t counted) {
  totals_->bytes += text.size() - counted;
  ContextBytes context = ~ContextBytes{0} / 255 * kBeforeDocument;
  size_t column = counted < order_ ? 0 : order_;
  for (size_t at = counted - std::min<size_t>(counted, order_); at < counted; ++at) {
    context = context << 8 | static_cast<uint8_t>(text[at]);
    column = text[at] == '\n' ? 0 : column + 1;
  }

  constexpr size_t kPiece = 4 * kBatch;  // so that the shorter tables get full batches too
  std::array<NGram, kPiece> ngrams, line_starts;
  for (; counted < text.size(); counted += kPiece) {
    size_t size = 0, starts = 0;
    for (const uint8_t byte : text.substr(counted, kPiece)) {
      ngrams[size++] = {context, 1, byte};
      if (column + 1 < order_) line_starts[starts++] = {line_start(context, column), 1, byte};
      context = context << 8 | byte;
      column = byte == '\n' ? 0 : column + 1;
    }
    add(longest_table(), {ngrams.data(), size});
    add(line_start_table(), {line_starts.data(), starts});
  }
}

// An n-gram that is new to a table is one more continuation of its suffix in the table before.
void Counts::add(uint32_t table, std::span<NGram> ngrams) {
  is_packed_ = false;
  for (; !ngrams.empty(); --table) {
    size_t news = 0;
    for (size_t first = 0; first < ngrams.size(); first += kBatch) {
      const auto batch = ngrams.subspan(first, std::min(kBatch, ngrams.size() - first));
      std::array<NGram, kBatch + 1> fresh;
      const size_t size = add_batch(tables_[table], batch, fresh.data());
      std::copy_n(fresh.begin(), size, ngrams.begin() + news);
      news += size;
    }
    if (table == 0 || table == line_start_table()) return;
    ngrams = ngrams.first(news);
  }
}

// Writes the n-grams that were new, each with a count of 1, and returns their number. The order of
// additions does not matter, so those that move nothing are done first, in loops without branches.
size_t Counts::add_batch(ContextTable& table, std::span<const NGram> ngrams, NGram* news) {
  Keys keys;
  Found found;
  table.find_all(ngrams, keys.data(), found.data());
  SuccessorPool successors = successors_;
  Places in_blocks, lone, absent, rest;
  for (size_t i = 0; i < ngrams.size(); ++i) {
    successors.prefetch(found[i].entry);
    in_blocks.add_if(SuccessorPool::has_block(found[i].entry), i);
    absent.add_if(found[i].entry == 0, i);
    lone.add_if(found[i].entry % 2 == 1, i);
  }
  for (const size_t i : lone) {
    // Read again, since the context may have come before in this batch.
    const auto entry = load_as<Entry>(found[i].slot);
    const uint32_t added = SuccessorPool::lone_increase(entry, ngrams[i].byte, ngrams[i].count);
    found[i].set(entry + added);
    rest.add_if(added == 0, i);
  }
  for (const size_t i : absent) __builtin_prefetch(found[i].slot + 100);  // insertion moves slots
  for (const size_t i : in_blocks)
    rest.add_if(!successors.add_in_block(found[i].entry, ngrams[i].byte, ngrams[i].count), i);

  // These may move blocks, but no slot yet.
  size_t size = 0;
  const auto add_at = [&](ContextTable::Place place, const NGram& ngram) {
    bool is_new = false;
    place.set(successors.add(load_as<Entry>(place.slot), ngram.byte, ngram.count, is_new));
    news[size] = {ngram.context, 1, ngram.byte};
    size += is_new ? 1 : 0;
  };
  for (const size_t i : rest) add_at(found[i], ngrams[i]);

  uint64_t inserted = 0;
  for (const size_t i : absent) {
    // A first count that is too large for an entry is added in two steps.
    NGram ngram = ngrams[i];
    const uint32_t first = SuccessorPool::fits_lone(ngram.count) ? ngram.count : 1;
    const ContextTable::Place place =
        table.try_insert(keys[i], SuccessorPool::lone(ngram.byte, first));
    if (place.entry != 0) {
      add_at(place, ngram);
      continue;
    }
    ++inserted;
    news[size++] = {ngram.context, 1, ngram.byte};
    ngram.count -= first;
    if (ngram.count > 0) add_at(table.find(keys[i]), ngram);
  }
  successors.count_lone(inserted);
  return size;
}

void Counts::raise(uint32_t table, ContextBytes context, std::span<const Successor> successors) {
  is_packed_ = false;
  ContextTable& contexts = tables_[table];
  const ContextTable::Key key = contexts.key_of(context);
  const ContextTable::Place place = contexts.find(key);
  if (place.entry == 0) {
    contexts.try_insert(key, successors_.replace(0, successors));
    return;
  }

  SuccessorBuffer raised;
  size_t size = 0;
  auto other = successors.begin();
  successors_.for_each(place.entry, [&](uint8_t byte, uint32_t count) {
    while (other != successors.end() && other->byte < byte) raised[size++] = *other++;
    if (other != successors.end() && other->byte == byte) count = std::max(count, other++->count);
    raised[size++] = {byte, count};
  });
  while (other != successors.end()) raised[size++] = *other++;
  place.set(successors_.replace(place.entry, {raised.data(), size}));
}

void Counts::observe(uint32_t table, std::span<const NGram> ngrams, Observed* observed) const {
  Keys keys;
  Found found;
  tables_[table].find_all(ngrams, keys.data(), found.data());
  const SuccessorPool successors = successors_;
  Places in_blocks;
  for (size_t i = 0; i < ngrams.size(); ++i) {
    observed[i] = SuccessorPool::observe_lone(found[i].entry, ngrams[i].byte);
    successors.prefetch(found[i].entry);
    in_blocks.add_if(SuccessorPool::has_block(found[i].entry), i);
  }
  for (const size_t i : in_blocks) successors.prefetch_counts(found[i].entry);
  for (const size_t i : in_blocks)
    observed[i] = successors.observe_block(found[i].entry, ngrams[i].byte);
}

void Counts::prune(const Lower& lower) {
  if (order_ == 0 || (is_packed_ && !lower)) return;
  LiveMap live(successors_.pool());
  SuccessorTotals totals{};
  SuccessorBuffer buffer;
  bool lowered = false;
  const auto sum = [](std::span<const Successor> successors) {
    uint64_t total = 0;
    for (const Successor& successor : successors) total += successor.count;
    return total;
  };
  for (uint32_t table = 0; table < tables(); ++table) {
    const auto edit = [&](ContextBytes context, Entry entry) {
      if (lower) {
        std::span<Successor> kept = successors_.read(entry, buffer);
        const uint64_t before = sum(kept);
        lower(table, context, kept);
        if (sum(kept) != before) {
          lowered = true;
          kept = {kept.begin(), std::ranges::remove(kept, 0U, &Successor::count).begin()};
          entry = successors_.shrink(entry, kept);
        }
      }
      totals.successors += successors_.size_of(entry);
      if (const uint32_t units = successors_.units_of(entry); units > 0) {
        live.keep(entry / 2, units);
        totals.units += units;
      }
      return entry;
    };
    tables_[table].edit(edit, [&](Entry entry) { successors_.prefetch(entry); });
  }
  live.settle();
  for (ContextTable& table : tables_)
    table.pack([&](Entry entry) { return entry % 2 == 1 ? entry : 2 * live.new_place(entry / 2); });
  live.slide();
  successors_.set_totals(totals);
  totals_->pruned |= lowered ? 1 : 0;
  is_packed_ = true;
}

void Counts::check() const {
  SuccessorTotals totals{};
  if (order_ > 0) {
    Tiling blocks(successors_.pool(), "successors");
    for (uint32_t table = 0; table < tables(); ++table) {
      tables_[table].check();
      walk(table, [&](ContextBytes, Entry entry) {
        if (!successors_.is_sound(entry)) throw CorruptData("a context's counts do not add up");
        totals.successors += successors_.size_of(entry);
        if (!SuccessorPool::has_block(entry)) return;
        blocks.claim(entry / 2, successors_.units_of(entry));
        totals.units += successors_.units_of(entry);
      });
    }
    blocks.finish(SuccessorPool::units_of_class);
  }
  if (totals.successors != size() || totals.units != successors_.totals().units)
    throw CorruptData("the counts' totals are wrong");
}

}  // namespace catena
