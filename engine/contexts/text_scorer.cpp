#include "engine/contexts/text_scorer.h"

#include <cmath>
#include <numeric>

#include "engine/contexts/smoothing_fit.h"

namespace catena {
namespace {

// Each byte may need two look-ups.
constexpr size_t kBytes = Counts::kBatch / 2;

}  // namespace

// One n-gram for each byte of the text. Then, for each space and line feed, one for the other of
// the two in the same place.
struct TextScorer::Batch {
  size_t size;
  std::array<NGram, Counts::kBatch + 1> ngrams;
  std::array<uint16_t, Counts::kBatch + 1> places;  // of each n-gram in the text
  std::array<uint8_t, kBytes> columns;
  // Near the start of a text, the longer contexts are not known. These n-grams are such.
  size_t early_size;
  std::array<uint16_t, 2 * kMaxOrder> early;
  std::array<uint8_t, 2 * kMaxOrder> known;

  std::array<std::array<Observed, Counts::kBatch>, Counts::kMaxTables> observed;
  std::array<float, Counts::kBatch> probabilities;  // by the counts alone
};

void TextScorer::list_ngrams(std::string_view text, Batch& batch) {
  History history = history_;
  size_t size = text.size();
  batch.early_size = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    batch.ngrams[at] = {history.bytes, 0, byte};
    batch.ngrams[size] = {history.bytes, 0, ByteModel::other_ending(byte)};
    batch.places[at] = batch.places[size] = at;
    batch.columns[at] = history.column;
    if (history.known < model_.order()) [[unlikely]] {
      for (const size_t index : {at, size}) {
        batch.known[batch.early_size] = history.known;
        batch.early[batch.early_size] = index;
        batch.early_size += index == at || ByteModel::may_end_line(byte) ? 1 : 0;
      }
    }
    size += ByteModel::may_end_line(byte) ? 1 : 0;
    history = history.after(byte);
  }
  history_ = history;
  batch.size = size;
}

// Sets the probabilities to those by the short contexts.
void TextScorer::recall_short_contexts(Batch& batch) const {
  for (size_t i = 0; i < batch.size; ++i)
    batch.probabilities[i] =
        model_.short_probability(batch.ngrams[i].context, batch.ngrams[i].byte);
  for (size_t i = 0; i < batch.early_size && batch.known[i] < ShortContextCache::kLength; ++i) {
    const NGram& ngram = batch.ngrams[batch.early[i]];
    batch.probabilities[batch.early[i]] =
        model_.probability(model_.look_up({ngram.context, batch.known[i]}), ngram.byte);
  }
}

// Takes the probabilities through the tables from `first_table` on. With 0 it starts afresh.
void TextScorer::look_up(uint32_t first_table, Batch& batch) const {
  const Counts& counts = records_.counts;
  const Smoothing& smoothing = *records_.smoothing;
  const auto interpolate = [&](uint32_t table, size_t i) {
    const Observed& observed = batch.observed[table][i];
    float& probability = batch.probabilities[i];
    probability =
        Interpolation(smoothing, table, observed).probability(observed.count, probability);
    probability = std::max(probability, ByteModel::kLeast);
  };
  if (first_table == 0) std::fill_n(batch.probabilities.begin(), batch.size, ByteModel::kUniform);
  for (uint32_t table = first_table; table <= counts.longest_table(); ++table) {
    counts.observe(table, {batch.ngrams.data(), batch.size}, batch.observed[table].data());
    for (size_t i = 0; i < batch.early_size && batch.known[i] < counts.length_of(table); ++i)
      batch.observed[table][batch.early[i]] = {};
    for (size_t i = 0; i < batch.size; ++i) interpolate(table, i);
  }

  // For the early n-grams, the start of the line stands in for the longest context.
  const uint32_t table = counts.line_start_table();
  std::array<NGram, 2 * kMaxOrder> starts;
  std::array<Observed, 2 * kMaxOrder> observed;
  for (size_t i = 0; i < batch.early_size; ++i) {
    starts[i] = batch.ngrams[batch.early[i]];
    starts[i].context =
        Counts::line_start(starts[i].context, batch.columns[batch.places[batch.early[i]]]);
  }
  counts.observe(table, {starts.data(), batch.early_size}, observed.data());
  if (first_table == 0) std::fill_n(batch.observed[table].begin(), batch.size, Observed{});
  for (size_t i = 0; i < batch.early_size; ++i) {
    batch.observed[table][batch.early[i]] = observed[i];
    interpolate(table, batch.early[i]);
  }
}

void TextScorer::score(std::string_view text, const Batch& batch, std::span<float> bits) const {
  std::copy_n(batch.probabilities.begin(), text.size(), bits.begin());
  for (size_t i = text.size(); i < batch.size; ++i) {
    const size_t at = batch.places[i];
    bits[at] = model_.with_line_ends(batch.columns[at], text[at], bits[at], batch.probabilities[i]);
  }
  for (float& probability : bits.first(text.size())) probability = -std::log2(probability);
}

void TextScorer::read(std::string_view text, std::span<float> bits) {
  Batch batch;
  for (size_t at = 0; at < text.size(); at += kBytes) {
    list_ngrams(text.substr(at, kBytes), batch);
    if (records_.cache) recall_short_contexts(batch);
    look_up(records_.cache ? ShortContextCache::kTables : 0, batch);
    score(text.substr(at, kBytes), batch, bits.subspan(at));
  }
}

double TextScorer::read(std::string_view text) {
  std::array<float, kBytes> bits;
  double sum = 0;
  for (size_t at = 0; at < text.size(); at += kBytes) {
    const std::string_view piece = text.substr(at, kBytes);
    read(piece, bits);
    sum = std::accumulate(bits.begin(), bits.begin() + piece.size(), sum);
  }
  return sum;
}

void TextScorer::read_and_fit(std::string_view text, std::span<float> bits, Smoothing& smoothing,
                              LineEnds& line_ends) {
  Batch batch;
  for (size_t first = 0; first < text.size(); first += kBytes) {
    const std::string_view piece = text.substr(first, kBytes);
    list_ngrams(piece, batch);
    look_up(0, batch);
    score(piece, batch, bits.subspan(first));
    for (size_t at = 0; at < piece.size(); ++at) {
      std::array<Observed, Counts::kMaxTables> observed;
      for (uint32_t table = 0; table < records_.counts.tables(); ++table)
        observed[table] = batch.observed[table][at];
      fit_discounts({observed.data(), records_.counts.tables()}, smoothing);
    }
    for (size_t i = piece.size(); i < batch.size; ++i) {
      const size_t at = batch.places[i];
      const float own = batch.probabilities[at], other = batch.probabilities[i];
      const float share =
          model_.with_line_ends(batch.columns[at], piece[at], own, other) / (own + other);
      const bool ended = piece[at] == '\n';
      fit_line_end(line_ends, batch.columns[at], std::clamp(ended ? share : 1 - share, 0.F, 1.F),
                   ended);
    }
  }
}

}  // namespace catena
