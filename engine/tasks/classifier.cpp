#include "engine/tasks/classifier.h"

#include <algorithm>

#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

// Whether two categories are most likely pieces of one word, as "dolla" and "ollar".
bool overlaps(const Evidence& first, const Evidence& second) {
  constexpr size_t kShared = 3;
  if (first.kind != Evidence::Kind::category || second.kind != first.kind) return false;
  for (size_t at = 0; at + kShared <= first.text.size(); ++at)
    if (second.text.find(first.text.substr(at, kShared)) != std::string::npos) return true;
  return false;
}

}  // namespace

Classifier::Classifier(Task task)
    : task_(std::move(task)),
      direct_(task_.borrowed ? task_.borrowed->direct : task_.own->hypothesis),
      evaluator_(direct_.expansion),
      ensemble_(task_.borrowed ? task_.borrowed->sources : Sources()) {
  add_categories(direct_.space, text_features_);
  if (!task_.borrowed) return;
  over_sources_.emplace(task_.borrowed->over_sources);
  for (const auto& source : task_.borrowed->sources)
    add_categories(source->hypothesis.space, text_features_);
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
  std::vector<Prediction> predictions;
  for (size_t row = 0; row < rows.size(); ++row) {
    const uint32_t label = winning_class(machines, outputs[row], classes);
    std::vector<double> scores = class_scores(machines, outputs[row], classes);
    predictions.push_back({label, scores[label], {}, std::move(scores)});
    if (evidence > 0) predictions.back().evidence = explain(rows[row], label, evidence);
  }
  return predictions;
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
    const Evidence::Kind kind = !text ? column : (name[0] == kWordPrefix ? word : category);
    // Categories overlap and so share their weight; they would never outrank the words.
    if (std::ranges::count(evidence, kind, &Evidence::kind) == static_cast<ptrdiff_t>(most))
      continue;
    Evidence next{kind, name.substr(text ? 1 : 0), push.value};
    if (std::ranges::none_of(evidence,
                             [&](const Evidence& shown) { return overlaps(shown, next); }))
      evidence.push_back(std::move(next));
  }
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
