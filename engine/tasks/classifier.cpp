#include "engine/tasks/classifier.h"

#include <algorithm>
#include <array>

#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

// Whether two categories or n-grams are most likely pieces of one word, as "dolla" and "ollar".
bool overlaps(const Evidence& first, const Evidence& second) {
  constexpr size_t kShared = 3;
  if (first.kind < Evidence::Kind::category || second.kind != first.kind) return false;
  for (size_t at = 0; at + kShared <= first.text.size(); ++at)
    if (second.text.find(first.text.substr(at, kShared)) != std::string::npos) return true;
  return false;
}

}  // namespace

std::vector<uint32_t> Prediction::ranking(size_t most) const {
  std::vector<uint32_t> classes = first_rows(probabilities.size());
  std::ranges::stable_sort(classes, std::greater(), [&](uint32_t id) { return probabilities[id]; });
  classes.resize(std::min(most, classes.size()));
  return classes;
}

Classifier::Classifier(Task task)
    : task_(std::move(task)),
      direct_(task_.borrowed ? task_.borrowed->direct : task_.own->hypothesis),
      evaluator_(direct_.expansion),
      ensemble_(task_.borrowed ? task_.borrowed->sources : Sources()) {
  add_strings(direct_.space, text_features_);
  if (!task_.borrowed) return;
  over_sources_.emplace(task_.borrowed->over_sources);
  for (const auto& source : task_.borrowed->sources)
    add_strings(source->hypothesis.space, text_features_);
}

std::vector<Prediction> Classifier::predict(const Examples& examples, size_t evidence) const {
  if (examples.layout.form != summary().layout.form)
    throw Error("the task \"{}\" takes {}, not {}", summary().name, describe(summary().layout.form),
                describe(examples.layout.form));
  if (evidence > 0 && direct_.expansion.kernel.type != KernelType::linear)
    throw UsageError("only a linear task can show its evidence; learn it with {}",
                     option_name("kernel", "linear"));

  const Table counted = text_features_.count(examples.texts);
  const Table& table = examples.is_text() ? counted : examples.table;
  const SparseRows rows = direct_.space.project(table);
  Matrix outputs = evaluator_.outputs(rows);
  if (over_sources_) {
    Matrix source_outputs = ensemble_.outputs(table);
    if (task_.borrowed->mixing.rows > 0)
      source_outputs = product(source_outputs, task_.borrowed->mixing);
    const Matrix more = over_sources_->outputs(as_rows(source_outputs));
    for (size_t i = 0; i < more.values.size(); ++i) outputs.values[i] += more.values[i];
  }

  const std::vector<Machine>& machines = direct_.expansion.machines;
  const size_t classes = summary().classes.size();
  const std::vector<double> familiarity = familiarities(examples, table);
  const std::optional<Calibration>& calibration = summary().calibration;
  std::vector<Prediction> predictions(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    Prediction& each = predictions[row];
    each.label = winning_class(machines, outputs[row], classes);
    each.class_scores = class_scores(machines, outputs[row], classes);
    each.familiarity = familiarity[row];
    if (calibration) {
      each.probabilities = calibration->probabilities(each.class_scores, each.familiarity);
      if (each.familiarity == 0 && !summary().from_0_1_0) each.label = each.ranking(1)[0];
    }
    each.score = each.class_scores[each.label];
    if (evidence > 0) each.evidence = explain(rows[row], each.label, evidence);
  }
  return predictions;
}

// A row is scaled to length 1 by its known features alone, so a stray n-gram would otherwise score
// like a whole sentence.
std::vector<double> Classifier::familiarities(const Examples& examples, const Table& table) const {
  constexpr double kFullShare = 0.1;  // of a text's words, or of its n-grams
  std::vector<double> all(examples.size(), 1);
  if (!examples.is_text()) return all;

  // A word is known if the task or one of its sources has it. The other columns are all known.
  enum Kind : uint8_t { kUnknownWord, kKnownWord, kKnownString, kTooShort };
  std::vector<Kind> kinds;
  for (const std::string& name : table.names) {
    const auto has = [&](const auto& source) {
      return source->hypothesis.space.find(name).has_value();
    };
    if (name[0] != kWordPrefix) {
      kinds.push_back(name.size() > 3 ? kKnownString : kTooShort);
    } else {
      const bool known = direct_.space.find(name) ||
                         (task_.borrowed && std::ranges::any_of(task_.borrowed->sources, has));
      kinds.push_back(known ? kKnownWord : kUnknownWord);
    }
  }
  for (size_t row = 0; row < all.size(); ++row) {
    std::array<double, 4> counts{};
    for (const Entry entry : table.rows[row]) ++counts[kinds[entry.column]];
    const double words =
        counts[kKnownWord] / std::max(counts[kKnownWord] + counts[kUnknownWord], 1.0);
    const double strings = counts[kKnownString] / (2.0 * examples.texts[row].size() + 20);
    all[row] = std::min(std::max(words, strings) / kFullShare, 1.0);
  }
  return all;
}

std::vector<Evidence> Classifier::explain(Row row, uint32_t label, size_t most) const {
  std::vector<Entry> pushes(row.begin(), row.end());
  for (Entry& push : pushes) push.value = 0;
  for (const Machine& machine : direct_.expansion.machines) {
    if (machine.split.positive != label && machine.split.negative != label) continue;
    const Row weights = direct_.expansion.basis[machine.terms.at(0).row];
    for (size_t i = 0; i < row.size(); ++i) {
      const auto found = std::ranges::lower_bound(weights, row[i].column, {}, &Entry::column);
      if (found != weights.end() && found->column == row[i].column)
        pushes[i].value += machine.split.sign(label) * found->value * row[i].value;
    }
  }
  std::erase_if(pushes, [](Entry push) { return push.value <= 0; });
  std::ranges::stable_sort(pushes, std::greater(), &Entry::value);

  std::vector<Evidence> evidence;
  const bool text = direct_.space.kind == FeatureSpace::Kind::text;
  for (const Entry push : pushes) {
    const std::string& name = direct_.space.features[push.column].name;
    using enum Evidence::Kind;
    Evidence::Kind kind = column;
    if (text) kind = name[0] == kWordPrefix ? word : (name[0] == kNgramPrefix ? ngram : category);
    // Categories overlap and so share their weight; they would never outrank the words.
    if (std::ranges::count(evidence, kind, &Evidence::kind) == static_cast<ptrdiff_t>(most))
      continue;
    Evidence next{kind, name.substr(text ? 1 : 0), push.value};
    if (std::ranges::none_of(evidence,
                             [&](const Evidence& shown) { return overlaps(shown, next); }))
      evidence.push_back(std::move(next));
  }
  // N-grams mostly repeat the words that they are part of.
  if (std::ranges::contains(evidence, Evidence::Kind::word, &Evidence::kind))
    std::erase_if(evidence,
                  [](const Evidence& each) { return each.kind == Evidence::Kind::ngram; });
  return evidence;
}

void Classifier::score(const Examples& examples, Confusion& confusion) const {
  const std::vector<Prediction> predictions = predict(examples);
  for (size_t row = 0; row < predictions.size(); ++row)
    confusion.add(examples.classes[examples.labels[row]], predictions[row].label);
}

Confusion Classifier::score(const Examples& examples) const {
  Confusion confusion(summary().classes);
  score(examples, confusion);
  return confusion;
}

}  // namespace catena::tasks
