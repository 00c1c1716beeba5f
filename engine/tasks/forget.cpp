#include "engine/tasks/forget.h"

#include <algorithm>
#include <format>
#include <map>

#include "engine/tasks/learner.h"
#include "engine/tasks/secret_pieces.h"

namespace catena::tasks {
namespace {

// Removes the columns whose names hold the secret. Returns whether the layout changed.
bool drop_columns(Examples& examples, const SecretPieces& secret) {
  Layout& layout = examples.layout;
  const auto holds = [&](const std::string& name) { return secret.occur_in(name); };
  std::vector<bool> goes;
  for (const std::string& name : examples.table.names) {
    const auto comes_from = [&](const std::string& field) {
      return (name == field || name.starts_with(field + '=') || name.starts_with(field + ':')) &&
             holds(field);
    };
    goes.push_back(layout.form == Form::columns && holds(name) &&
                   (std::ranges::any_of(layout.numbers, comes_from) ||
                    std::ranges::any_of(layout.choices, comes_from) ||
                    std::ranges::any_of(layout.texts, comes_from)));
  }
  bool changed = std::erase_if(layout.numbers, holds) + std::erase_if(layout.choices, holds) +
                     std::erase_if(layout.texts, holds) >
                 0;
  if (changed) {
    SparseRows kept{examples.table.rows.width, {}, {}};
    for (size_t row = 0; row < examples.table.rows.size(); ++row) {
      for (const Entry entry : examples.table.rows[row])
        if (!goes[entry.column]) kept.entries.push_back(entry);
      kept.end_row();
    }
    examples.table.rows = std::move(kept);
  }
  if (holds(layout.label)) {
    layout.label.clear();
    changed = true;
  }
  changed |= std::erase_if(layout.imputations, [&](const auto& each) {
               return (layout.form != Form::indexed && holds(each.first)) ||
                      each.second.value == secret.number();
             }) > 0;
  return changed;
}

// The rows that hold the secret neither in their label nor in their text or values.
std::vector<uint32_t> clean_rows(const Examples& examples, const SecretPieces& secret) {
  std::vector<bool> bad_labels, bad_columns;
  for (const std::string& label : examples.classes.names())
    bad_labels.push_back(secret.occur_in(label));
  for (const std::string& name : examples.table.names)
    bad_columns.push_back(examples.layout.form != Form::indexed && secret.occur_in(name));
  const auto is_bad = [&](Entry entry) {
    return bad_columns[entry.column] || entry.value == secret.number();
  };
  std::vector<uint32_t> rows = first_rows(examples.size());
  std::erase_if(rows, [&](uint32_t row) {
    return bad_labels[examples.labels[row]] ||
           (row < examples.texts.size() && secret.occur_in(examples.texts[row])) ||
           (row < examples.table.rows.size() &&
            std::ranges::any_of(examples.table.rows[row], is_bad));
  });
  return rows;
}

class Forgetter {
 public:
  Forgetter(const std::filesystem::path& model, const std::string& text)
      : store_(TaskStore::open(model)),
        secret_(text),
        words_(TextFeatures().count({&text, 1}).names) {}

  Forgotten run() && {
    for (const std::string& name : names())
      if (secret_.occur_in(name)) rename(name);
    for (const std::string& name : names()) clean_own_rows(name);
    for (const TaskSummary& task : store_.summaries())
      if (std::ranges::any_of(task.contributions, [&](const Contribution& note) {
            return note.passed_over.empty() && lost_rows_.contains(present_name(note.name));
          }))
        relearn(task.name);
    // Learning a task again can leave its borrowers with an old copy in turn.
    while (const std::optional<std::string> name = holder_of_old_copy()) relearn(*name);
    for (TaskSummary task : store_.summaries()) {
      if (!clean_summary(task)) continue;
      TrainingSet training_set;
      const Task stored = store_.load(task.name, &training_set);
      save(stored, training_set, stored);
    }
    return std::move(gone_);
  }

 private:
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (TaskSummary& task : store_.summaries()) all.push_back(std::move(task.name));
    return all;
  }

  std::string present_name(const std::string& name) const {
    const auto found = new_names_.find(name);
    return found == new_names_.end() ? name : found->second;
  }

  std::string unused_name() const {
    const std::vector<std::string> taken = names();
    // The second form shares no character with the first, for a secret such as "task".
    const bool plain = !secret_.occur_in("task-");
    for (size_t number = 1;; ++number) {
      std::string name = std::format("{}{}", plain ? "task-" : "_", number);
      if (!std::ranges::contains(taken, name) && !(plain && secret_.occur_in(name))) return name;
    }
  }

  void rename(const std::string& name) {
    TrainingSet training_set;
    Task task = store_.load(name, &training_set);
    task.summary.name = new_names_[name] = unused_name();
    store_.save(task, training_set, Existing::refuse);
    store_.remove({&name, 1});
    gone_.changed.insert(task.summary.name);
  }

  void clean_own_rows(const std::string& name) {
    TrainingSet training_set;
    const Task stored = store_.load(name, &training_set);
    Examples all = training_set.all_rows();
    const bool columns_changed = drop_columns(all, secret_);
    const std::vector<uint32_t> kept = clean_rows(all, secret_);
    if (kept.size() == all.size() && !columns_changed) return;

    gone_.rows += all.size() - kept.size();
    lost_rows_.insert(name);
    std::vector<RowOrigin> origins;
    origins.reserve(kept.size());
    for (const uint32_t row : kept) origins.push_back(training_set.origins[row]);
    all = all.select(kept);
    drop_empty_classes(all);
    relearn(stored, TrainingSet::divide(all, std::move(origins)));
  }

  // A task that holds a copy of a source which has since been changed or removed, and which may
  // hold the secret.
  std::optional<std::string> holder_of_old_copy() const {
    std::vector<Task> tasks;
    std::set<std::string> present;
    for (const std::string& name : names())
      present.insert(tasks.emplace_back(store_.load(name)).own->id);
    for (const Task& task : tasks)
      if (task.borrowed && std::ranges::any_of(task.borrowed->sources, [&](const auto& source) {
            return !present.contains(source->id) && may_hold_secret(*source);
          }))
        return task.summary.name;
    return std::nullopt;
  }

  // The source's rows are gone, so this goes by its features: all the secret's words give it away
  // too. Its support vectors are scaled, and could hold any number.
  bool may_hold_secret(const Source& source) const {
    const FeatureSpace& space = source.hypothesis.space;
    Examples samples = source.samples;
    const auto holds = [&](std::string_view text) { return secret_.occur_in(text); };
    const auto has = [&](const std::string& word) { return space.find(word).has_value(); };
    if (drop_columns(samples, secret_) || std::ranges::any_of(samples.classes.names(), holds))
      return true;
    if (samples.is_text() ? !words_.empty() && std::ranges::all_of(words_, has)
                          : secret_.number().has_value())
      return true;
    for (const std::string& field : samples.layout.texts) {
      const auto has_beside = [&](const std::string& word) {
        return has(field + ':' + word.substr(1));
      };
      if (!words_.empty() && std::ranges::all_of(words_, has_beside)) return true;
    }
    return samples.layout.form != Form::indexed &&
           std::ranges::any_of(space.features, holds, &Feature::name);
  }

  void relearn(const std::string& name) {
    TrainingSet training_set;
    const Task stored = store_.load(name, &training_set);
    relearn(stored, std::move(training_set));
  }

  // The task may draw on the sources that it drew on before, as they are now, and on no others.
  void relearn(const Task& stored, TrainingSet training_set) {
    TaskSummary summary = stored.summary;
    std::vector<std::string> excluded = names();
    for (const Contribution& note : summary.contributions)
      if (note.passed_over.empty()) std::erase(excluded, present_name(note.name));
    for (std::string& source : summary.options.sources) source = present_name(source);
    const std::optional<Learned> learned =
        TaskLearner(store_, {})
            .relearn(summary.name, std::move(training_set), summary.options, excluded);
    if (learned) return save(learned->task, learned->training_set, stored);
    store_.remove({&summary.name, 1});
    gone_.changed.erase(summary.name);
    gone_.removed.insert(summary.name);
  }

  void save(Task task, const TrainingSet& training_set, const Task& stored) {
    clean_summary(task.summary);
    store_.save(task, training_set, Existing::add, &stored);
    gone_.changed.insert(task.summary.name);
  }

  // A summary names other tasks and their columns. Returns whether any of those held the secret.
  bool clean_summary(TaskSummary& task) const {
    const auto holds = [&](std::string_view text) { return secret_.occur_in(text); };
    std::vector<std::string>& sources = task.options.sources;
    const bool named = std::ranges::any_of(sources, holds) ||
                       std::ranges::any_of(task.contributions, holds, &Contribution::name);
    for (Contribution& note : task.contributions) note.name = present_name(note.name);
    for (std::string& source : sources) source = present_name(source);
    // An empty list would mean every task.
    if (std::erase_if(sources, holds) > 0 && sources.empty())
      task.options.transfer = Transfer::none;
    const size_t notes = std::erase_if(task.contributions, [&](const Contribution& note) {
      return holds(note.name) || holds(note.passed_over);
    });
    return named || notes > 0;
  }

  TaskStore store_;
  SecretPieces secret_;
  std::vector<std::string> words_;                // the secret's, as names of features
  std::map<std::string, std::string> new_names_;  // of the tasks renamed
  std::set<std::string> lost_rows_;  // the tasks whose own rows or columns held the secret
  Forgotten gone_;
};

}  // namespace

Forgotten forget(const std::filesystem::path& model, std::string_view text) {
  return Forgetter(model, std::string(text)).run();
}

}  // namespace catena::tasks
