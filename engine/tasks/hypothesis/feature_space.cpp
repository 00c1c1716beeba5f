#include "engine/tasks/hypothesis/feature_space.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/tasks/hypothesis/text_features.h"
#include "engine/text/ascii.h"

namespace catena::tasks {
namespace {

// Of the squared length of a text's words, its categories together have at most the first share,
// and its n-grams the second.
constexpr double kCategoryShare = 0.25;
constexpr double kNgramShare = 2;
// The mean squared length of a text beside other columns, where that of a number is 1.
constexpr double kTextWeight = 4;
constexpr uint32_t kUnknown = UINT32_MAX;

// For each column, the largest log ratio between its rate in a class that has it and in the others.
std::vector<double> class_contrasts(const Examples& examples, const std::vector<Feature>& columns) {
  std::vector<double> contrasts(columns.size());
  std::vector<uint32_t> counts(columns.size()), present;
  for (const std::vector<uint32_t>& rows : examples.rows_by_class()) {
    // Beside a class that is most of the data, the rest is too small to show that a word is absent.
    if (3 * rows.size() > 2 * examples.size()) continue;
    for (const uint32_t row : rows)
      for (const Entry entry : examples.table.rows[row])
        if (counts[entry.column]++ == 0) present.push_back(entry.column);
    for (const uint32_t column : std::exchange(present, {})) {
      const uint32_t inside = std::exchange(counts[column], 0);
      const double ratio = (inside + 0.5) / (rows.size() + 1) /
                           (columns[column].rows - inside + 0.5) *
                           (examples.size() - rows.size() + 1);
      contrasts[column] = std::max(contrasts[column], std::abs(std::log(ratio)));
    }
  }
  return contrasts;
}

// Scales the features of one kind so that they have between `least` and `most` times the squared
// length of the words.
void limit_share(std::vector<Feature>& features, char prefix, double least, double most) {
  double words = 0, others = 0;
  for (const Feature& feature : features) {
    const double square = feature.scale * feature.scale * feature.rows;
    if (feature.name[0] == kWordPrefix) words += square;
    if (feature.name[0] == prefix) others += square;
  }
  if (words == 0 || others == 0) return;
  const double factor = std::sqrt(std::clamp(others, least * words, most * words) / others);
  for (Feature& feature : features)
    if (feature.name[0] == prefix) feature.scale *= factor;
}

void weigh_text(const Examples& examples, std::vector<Feature>& columns) {
  const std::vector<double> contrasts = class_contrasts(examples, columns);
  for (size_t i = 0; i < columns.size(); ++i)
    columns[i].scale = rarity(columns[i].rows, examples.size()) * std::sqrt(1 + contrasts[i]);
  limit_share(columns, kCategoryPrefix, 0, kCategoryShare);
  balance_ngrams(columns);
}

void standardise(const SparseRows& rows, std::vector<Feature>& columns) {
  const std::vector<Spread> spreads = column_spreads(rows, first_rows(rows.size()));
  std::vector<float> largest(columns.size());
  for (const Entry entry : rows.entries)
    largest[entry.column] = std::max(largest[entry.column], std::abs(entry.value));
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto [mean, variance, nonzeros] = spreads[i];
    double unit = std::sqrt(variance);
    // A column that is mostly zero has a small deviation, which would blow its values up.
    if (2 * nonzeros <= rows.size()) unit = std::max(unit, largest[i] / 4.0);
    columns[i].scale = unit > 1e-7 * largest[i] + 1e-30 ? 1 / unit : 0;
    if (2 * nonzeros > rows.size()) columns[i].shift = mean;
  }
}

// The words of a text that stands beside other columns are weighted as those of a text alone. To
// standardise each would let them drown the other columns.
void weigh_words_beside_columns(const Examples& examples, std::vector<Feature>& columns) {
  const std::vector<double> contrasts = class_contrasts(examples, columns);
  for (const std::string& field : examples.layout.texts) {
    const std::string prefix = field + ':';
    std::vector<double> weights(columns.size());
    for (size_t i = 0; i < columns.size(); ++i)
      if (columns[i].name.starts_with(prefix))
        weights[i] = rarity(columns[i].rows, examples.size()) * std::sqrt(1 + contrasts[i]);
    double squares = 0;
    for (const Entry entry : examples.table.rows.entries)
      squares += std::pow(weights[entry.column] * entry.value, 2);
    for (size_t i = 0; i < columns.size() && squares > 0; ++i) {
      if (weights[i] == 0) continue;
      columns[i].scale = weights[i] * std::sqrt(kTextWeight * examples.size() / squares);
      columns[i].shift = 0;
    }
  }
}

}  // namespace

void balance_ngrams(std::vector<Feature>& features) {
  limit_share(features, kNgramPrefix, kNgramShare, kNgramShare);
}

double rarity(double holders, double rows) { return 1 + std::log((1 + rows) / (1 + holders)); }

std::vector<Spread> column_spreads(const SparseRows& rows, std::span<const uint32_t> which) {
  std::vector<Spread> spreads(rows.width);
  for (const uint32_t row : which) {
    for (const Entry entry : rows[row]) {
      spreads[entry.column].mean += entry.value;
      ++spreads[entry.column].nonzeros;
    }
  }
  for (Spread& spread : spreads) {
    spread.mean /= which.size();
    spread.variance = (which.size() - spread.nonzeros) * spread.mean * spread.mean;
  }
  for (const uint32_t row : which)
    for (const Entry entry : rows[row])
      spreads[entry.column].variance += std::pow(entry.value - spreads[entry.column].mean, 2);
  for (Spread& spread : spreads) spread.variance /= which.size();
  return spreads;
}

FeatureSpace fit_space(const Examples& examples, bool scale) {
  FeatureSpace space;
  space.rows = examples.size();
  for (const std::string& name : examples.table.names) space.features.push_back({name});
  for (const Entry entry : examples.table.rows.entries) ++space.features[entry.column].rows;
  if (examples.is_text()) {
    space.kind = FeatureSpace::Kind::text;
    weigh_text(examples, space.features);
  } else if (scale) {
    space.kind = FeatureSpace::Kind::scaled;
    standardise(examples.table.rows, space.features);
    if (!examples.layout.texts.empty()) weigh_words_beside_columns(examples, space.features);
  }
  std::erase_if(space.features, [](const Feature& feature) { return feature.rows == 0; });
  std::ranges::sort(space.features, {}, &Feature::name);
  return space;
}

std::optional<uint32_t> FeatureSpace::find(std::string_view name) const {
  const auto exactly = [&](std::string_view wanted) -> std::optional<uint32_t> {
    const auto found = std::ranges::lower_bound(features, wanted, {}, &Feature::name);
    if (found == features.end() || found->name != wanted) return std::nullopt;
    return found - features.begin();
  };
  std::optional<uint32_t> found = exactly(name);
  if (found || kind == Kind::text) return found;
  // JSON, Python and spreadsheets each spell truth values in their own case.
  const size_t value = name.rfind('=') + 1;
  for (const std::string_view other : {"true", "True", "TRUE", "false", "False", "FALSE"})
    if (!found && value > 0 && ascii::equal_ignoring_case(name.substr(value), other))
      found = exactly(std::string(name.substr(0, value)).append(other));
  return found;
}

SparseRows FeatureSpace::project(const Table& table) const {
  struct Target {
    uint32_t column = kUnknown;
    float scale = 0;
    float shift = 0;
  };
  std::vector<Target> targets(table.names.size());
  for (size_t i = 0; i < targets.size(); ++i)
    if (const auto column = find(table.names[i]))
      targets[i] = {*column, features[*column].scale, features[*column].shift};
  // A shifted feature has a value even in a row that lacks it, so it comes first in every row.
  std::vector<Entry> shifted;
  std::vector<uint32_t> shifted_place(kind == Kind::scaled ? features.size() : 0);
  for (uint32_t i = 0; i < shifted_place.size(); ++i) {
    shifted_place[i] = shifted.size();
    if (features[i].shift != 0) shifted.push_back({i, -features[i].shift * features[i].scale});
  }

  SparseRows rows;
  rows.width = features.size() + 1;
  std::vector<Entry>& entries = rows.entries;
  entries.reserve(table.rows.entries.size() + (shifted.size() + 1) * table.rows.size());
  for (size_t row = 0; row < table.rows.size(); ++row) {
    const size_t first = entries.size();
    entries.insert(entries.end(), shifted.begin(), shifted.end());
    double unknown = 0;
    for (const Entry entry : table.rows[row]) {
      const auto [column, scale, shift] = targets[entry.column];
      const float value = std::clamp((entry.value - shift) * scale, -kLargestValue, kLargestValue);
      if (column == kUnknown) {
        unknown += double{entry.value} * entry.value;
      } else if (shift != 0) {
        entries[first + shifted_place[column]].value = value;
      } else {
        entries.push_back({column, value});
      }
    }
    if (kind == Kind::plain && unknown > 0)
      entries.push_back({rows.width - 1, static_cast<float>(std::sqrt(unknown))});
    if (kind == Kind::text) {
      const std::span added = std::span(entries).subspan(first);
      const float shrink = 1 / std::sqrt(squared_norm(added));
      for (Entry& entry : added) entry.value *= shrink;
    }
    rows.end_row();
  }
  return rows;
}

}  // namespace catena::tasks
