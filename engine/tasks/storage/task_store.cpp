#include "engine/tasks/storage/task_store.h"

#include <xxhash.h>

#include <algorithm>
#include <format>
#include <set>

#include "engine/tasks/examples/missing_values.h"
#include "engine/tasks/storage/codec.h"
#include "engine/text/utf8.h"
#include "store/checkpoints/store.h"
#include "store/error.h"
#include "store/files/directory.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr size_t kMostNameBytes = 200;
constexpr const char* kHeaders = "tasks/head/";
constexpr const char* kTrainingSets = "tasks/experience/";
constexpr const char* kBorrowed = "tasks/borrowed/";
constexpr const char* kSources = "tasks/source/";

std::string value_of(const Transaction& view, const std::string& key) {
  std::optional<std::string> value = view.get(key);
  if (!value)
    throw Error("the catalogue lacks {}; learn the task again with {}", key,
                option_name("replace"));
  return std::move(*value);
}

Header header_of(const Transaction& view, const std::string& name) {
  Header header = decode_header(value_of(view, kHeaders + name));
  header.summary.name = name;
  return header;
}

std::vector<Header> headers_of(const Transaction& view) {
  std::vector<Header> headers;
  for (const std::string& key : view.list(kHeaders))
    headers.push_back(header_of(view, key.substr(std::string_view(kHeaders).size())));
  return headers;
}

std::shared_ptr<const Source> source_of(const Transaction& view, const std::string& id) {
  auto source = std::make_shared<Source>(decode_source(value_of(view, kSources + id)));
  source->id = id;
  return source;
}

// Returns its id. A source read earlier may have been removed since, and is then put back.
std::string put_source(Transaction& change, const Source& source) {
  if (!source.id.empty() && change.contains(kSources + source.id)) return source.id;
  const std::string bytes = encode(source);
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  std::string id = std::format("{:016x}{:016x}", hash.high64, hash.low64);
  if (!change.contains(kSources + id)) change.put(kSources + id, bytes);
  return id;
}

void drop_unused_sources(Transaction& change) {
  std::set<std::string> used;
  for (const Header& header : headers_of(change)) {
    used.insert(kSources + header.own);
    for (const std::string& id : header.borrowed_from) used.insert(kSources + id);
  }
  for (const std::string& key : change.list(kSources))
    if (!used.contains(key)) change.remove(key);
}

}  // namespace

TaskStore TaskStore::open(const std::filesystem::path& model) {
  TaskStore store(model);
  store.catalogue_.emplace(model);
  return store;
}

TaskStore TaskStore::open_or_prepare(const std::filesystem::path& model) {
  return is_model(model) ? open(model) : TaskStore(model);
}

void TaskStore::read(const std::function<void(const Transaction&)>& job) const {
  if (catalogue_) catalogue_->read(job);
}

void TaskStore::fail_missing(const std::string& name) const {
  throw Error("{0} has no task \"{1}\"; see those it has with: {2} {0}", model_.string(), name,
              command_name("task list"));
}

void TaskStore::fail_taken(const std::string& name) const {
  throw Error("{} has a task \"{}\" already; use {} or {}, or another name", model_.string(), name,
              option_name("add"), option_name("replace"));
}

void TaskStore::require(const std::string& name) const {
  bool found = false;
  read([&](const Transaction& view) { found = view.contains(kHeaders + name); });
  if (!found) fail_missing(name);
}

void TaskStore::check_saving(const std::string& name, Existing existing) const {
  const bool has_control =
      std::ranges::any_of(name, [](uint8_t c) { return c < 0x20 || c == 0x7f; });
  if (name.empty() || name.size() > kMostNameBytes || has_control || !is_utf8(name))
    throw UsageError("a task's name must be 1 to {} bytes of printable UTF-8", kMostNameBytes);
  if (existing == Existing::add) require(name);
  read([&](const Transaction& view) {
    if (existing == Existing::refuse && view.contains(kHeaders + name)) fail_taken(name);
  });
}

std::vector<TaskSummary> TaskStore::summaries() const {
  std::vector<TaskSummary> all;
  read([&](const Transaction& view) {
    for (Header& header : headers_of(view)) all.push_back(std::move(header.summary));
  });
  return all;
}

Task TaskStore::load(const std::string& name, TrainingSet* training_set) const {
  Task task;
  read([&](const Transaction& view) {
    if (!view.contains(kHeaders + name)) return;
    Header header = header_of(view, name);
    task = {std::move(header.summary), source_of(view, header.own), std::nullopt};
    if (training_set != nullptr)
      *training_set = decode_training_set(value_of(view, kTrainingSets + name));
    if (header.borrowed_from.empty()) return;
    Sources sources;
    for (const std::string& id : header.borrowed_from) sources.push_back(source_of(view, id));
    task.borrowed = decode_borrowed(value_of(view, kBorrowed + name), std::move(sources),
                                    task.summary.classes.size());
  });
  if (!task.own) fail_missing(name);
  // Release 0.1.0 stored no means.
  Layout& layout = task.summary.layout;
  if (layout.imputations.empty()) layout.imputations = fit_imputations(task.own->samples);
  return task;
}

std::vector<SourceTask> TaskStore::source_tasks(
    bool with_training_sets, const std::function<bool(const TaskSummary&)>& accept) const {
  std::vector<SourceTask> all;
  read([&](const Transaction& view) {
    for (const Header& header : headers_of(view)) {
      if (!accept(header.summary)) continue;
      const std::string& name = header.summary.name;
      all.push_back({name, source_of(view, header.own), {}});
      if (with_training_sets)
        all.back().training_set = decode_training_set(value_of(view, kTrainingSets + name));
    }
  });
  return all;
}

void TaskStore::save(const Task& task, const TrainingSet& training_set, Existing existing,
                     const Task* extended) {
  const std::string& name = task.summary.name;
  check_saving(name, existing);
  const std::string rows = encode(training_set);
  if (!catalogue_) {
    ensure_model(model_);
    catalogue_.emplace(model_);
  }
  catalogue_->update([&](Transaction& change) {
    const bool taken = change.contains(kHeaders + name);
    if (existing == Existing::refuse && taken) fail_taken(name);
    if (extended != nullptr && (!taken || header_of(change, name).own != extended->own->id))
      throw Error("another process changed the task \"{}\" meanwhile; run the command again", name);

    Header header{task.summary, put_source(change, *task.own), {}};
    change.remove(kBorrowed + name);
    if (task.borrowed) {
      for (const auto& source : task.borrowed->sources)
        header.borrowed_from.push_back(put_source(change, *source));
      change.put(kBorrowed + name, encode(*task.borrowed));
    }
    change.put(kTrainingSets + name, rows);
    change.put(kHeaders + name, encode(header));
    if (taken) drop_unused_sources(change);
  });
}

std::vector<std::string> TaskStore::remove(std::span<const std::string> names) {
  for (const std::string& name : names) require(name);
  std::vector<std::string> borrowers;
  if (!catalogue_) return borrowers;
  catalogue_->update([&](Transaction& change) {
    // A borrower may hold an earlier version of a task, which only its name identifies, or a task
    // that was saved again under another name, which only its id does.
    std::set<std::string> ids;
    for (const std::string& name : names) {
      if (change.contains(kHeaders + name)) ids.insert(header_of(change, name).own);
      for (const char* part : {kHeaders, kTrainingSets, kBorrowed}) change.remove(part + name);
    }
    const auto is_removed = [&](const Contribution& note) {
      return note.passed_over.empty() && std::ranges::contains(names, note.name);
    };
    borrowers.clear();
    for (const Header& header : headers_of(change))
      if (std::ranges::any_of(header.borrowed_from, [&](const std::string& id) {
            return ids.contains(id) ||
                   std::ranges::any_of(header.summary.contributions, is_removed);
          }))
        borrowers.push_back(header.summary.name);
    drop_unused_sources(change);
  });
  return borrowers;
}

}  // namespace catena::tasks
