#include "tools/cattask/verbs.h"

#include <nlohmann/json.hpp>

#include "engine/tasks/classifier.h"
#include "engine/tasks/remarks.h"
#include "store/error.h"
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
  watched.clear();
  show(request, learned);
}

void run_predict(const TaskRequest& request) {
  Watched watched(request);
  Task stored = TaskStore::open(request.model).load(request.task);
  UnknownValues unknown(stored);
  const Classifier classifier(std::move(stored));
  const TaskSummary& task = classifier.summary();
  stream_examples(request.files, watched.reading, task.layout, Labels::ignored,
                  [&](const Examples& batch) {
                    watched.say(unknown.remarks_on(batch));
                    watched.clear();
                    for (const Prediction& each :
                         classifier.predict(batch, request.explain ? kEvidenceShown : 0)) {
                      if (request.json) {
                        print_json(json_of(each, task.classes, request.explain));
                      } else {
                        print_prediction(each, task.classes);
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
  TaskStore::open(request.model).remove(request.names);
  if (request.json) print_json({{"removed", request.names}});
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
