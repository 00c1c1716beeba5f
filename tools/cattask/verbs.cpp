#include "tools/cattask/verbs.h"

#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/tasks/calibrate.h"
#include "engine/tasks/classifier.h"
#include "engine/tasks/remarks.h"
#include "store/error.h"
#include "store/strings.h"
#include "tools/cattask/tables.h"
#include "tools/cli/progress.h"
#include "tools/cli/task_views.h"

namespace catena {
namespace {

using namespace tasks;

constexpr size_t kEvidenceShown = 5;

// The request's options, made to show the progress of reading and solving.
class Watched {
 public:
  explicit Watched(const TaskRequest& request)
      : reading(request.reading),
        solver(request.solver),
        progress_(request.quiet),
        say_(request.say) {
    reading.tick = [this](const InputProgress& now) { progress_.update(read_ = now); };
    solver.tick = [this](uint64_t iterations) {
      progress_.update({read_.done, std::nullopt},
                       [&] { return "solving, iteration " + with_commas(iterations); });
    };
  }
  void clear() { progress_.clear(); }
  void say(const std::vector<std::string>& remarks, const std::string& prefix = "") {
    for (const std::string& remark : remarks) {
      clear();
      say_(prefix + remark);
    }
  }

  ReadOptions reading;
  SolverOptions solver;

 private:
  Progress progress_;
  InputProgress read_;
  std::function<void(std::string_view)> say_;
};

// Prints a result as JSON or as a table.
template <class Result>
void show(const TaskRequest& request, const Result& result) {
  if (request.json) {
    print_json(json_of(result));
  } else {
    print_table(result);
  }
}

}  // namespace

void run_learn(const TaskRequest& request) {
  Watched watched(request);
  TaskStore store = TaskStore::open_or_prepare(request.model);
  const auto read = [&](const Layout* layout) {
    return read_examples(request.files, watched.reading, layout);
  };
  const Existing existing = request.replace ? Existing::replace : Existing::refuse;
  const Learned learned = learn_and_store(store, request.task, read, request.options,
                                          request.add ? Existing::add : existing, watched.solver);
  watched.say(remarks_on_labels(learned.training_set.examples));
  if (learned.drift && !learned.drift->outdated.empty())
    watched.say({std::format(
        "the added rows contradict {} earlier ones, which are set aside; if "
        "the added rows are wrong, run cattask restore on this task with --undo {}",
        with_commas(learned.drift->outdated.size()), learned.task.summary.last_batch)});
  watched.clear();
  show(request, learned);
}

void run_restore(const TaskRequest& request) {
  Watched watched(request);
  TaskStore store = TaskStore::open(request.model);
  const Learned learned = restore_rows(store, request.task, request.undone, watched.solver);
  watched.clear();
  show(request, learned);
}

void run_predict(const TaskRequest& request) {
  const PredictionView& view = request.view;
  if (std::isnan(view.least_probability)) throw UsageError("--min-probability must be from 0 to 1");
  Watched watched(request);
  const bool probabilities = request.json || view.top > 0 || view.least_probability > 0;
  Task stored = probabilities ? load_calibrated(TaskStore::open(request.model), request.task)
                              : TaskStore::open(request.model).load(request.task);
  UnknownValues unknown(stored);
  const Classifier classifier(std::move(stored));
  const TaskSummary& task = classifier.summary();
  stream_examples(
      request.files, watched.reading, task.layout, Labels::ignored, [&](const Examples& batch) {
        const bool with_ids = !request.reading.id_field.empty();
        if (with_ids && batch.ids.size() != batch.size())
          throw UsageError("--id-field needs a table or JSON, and the input has plain lines");
        watched.say(unknown.remarks_on(batch));
        watched.clear();
        for (size_t row = 0; const Prediction& each :
                             classifier.predict(batch, view.evidence ? kEvidenceShown : 0)) {
          const std::string* id = with_ids ? &batch.ids[row++] : nullptr;
          if (request.json) {
            print_json(json_of(each, task.classes, view, id));
          } else {
            print_prediction(each, task.classes, view, id);
          }
        }
        flush_output();
      });
}

void run_eval(const TaskRequest& request) {
  Watched watched(request);
  Task stored = TaskStore::open(request.model).load(request.task);
  UnknownValues unknown(stored);
  const Classifier classifier(std::move(stored));
  Confusion confusion(classifier.summary().classes);
  stream_examples(request.files, watched.reading, classifier.summary().layout, Labels::needed,
                  [&](const Examples& batch) {
                    watched.say(unknown.remarks_on(batch));
                    classifier.score(batch, confusion);
                  });
  watched.clear();
  show(request, confusion);
}

void run_list(const TaskRequest& request) {
  const TaskStore store = TaskStore::open(request.model);
  for (const std::string& name : request.names) store.require(name);
  const std::vector<TaskSummary> all = store.summaries();
  if (request.names.empty() && !request.json) return print_table(all);
  for (const TaskSummary& task : all)
    if (request.names.empty() || std::ranges::count(request.names, task.name) > 0)
      show(request, task);
}

void run_remove(const TaskRequest& request) {
  const std::vector<std::string> borrowers = TaskStore::open(request.model).remove(request.names);
  if (request.json) print_json({{"removed", request.names}, {"borrowers", borrowers}});
  if (!borrowers.empty())
    request.say(std::format(
        "these tasks still hold what they borrowed, with its words and support vectors: {}; "
        "to be rid of it, remove or replace them too",
        joined(borrowers)));
}

void run_lifelong(const TaskRequest& request) {
  if (!request.tests.empty() && request.tests.size() != request.files.size())
    throw UsageError("give --test once for each of the {} tasks, or not at all",
                     request.files.size());
  Watched watched(request);
  TaskStore store = TaskStore::open_or_prepare(request.model);
  std::vector<TaskData> tasks;
  for (size_t i = 0; i < request.files.size(); ++i) {
    TaskData& task = tasks.emplace_back();
    task.name = std::filesystem::path(request.files[i]).stem();
    task.examples = read_examples({&request.files[i], 1}, watched.reading);
    watched.say(remarks_on_labels(task.examples), request.files[i] + ": ");
    if (!request.tests.empty())
      task.test = read_examples({&request.tests[i], 1}, watched.reading, &task.examples.layout);
  }
  const LifelongReport report = tasks::run_lifelong(
      store, std::move(tasks), request.options,
      request.replace ? Existing::replace : Existing::refuse, request.seed, watched.solver);
  watched.clear();
  show(request, report);
}

}  // namespace catena
