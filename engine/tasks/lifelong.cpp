#include "engine/tasks/lifelong.h"

#include <algorithm>
#include <random>

#include "engine/tasks/classifier.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr size_t kCurveRows[] = {10, 20, 50, 100, 200, 500};

// Shuffles the examples so that every prefix has the classes in about their proportions, and starts
// with two rows of each. Holds out the test rows if there are none.
void arrange(TaskData& task, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<std::pair<double, uint32_t>> order;
  std::vector<uint32_t> learned, held;
  for (std::vector<uint32_t> rows : task.examples.rows_by_class()) {
    for (size_t i = rows.size(); i > 1; --i) std::swap(rows[i - 1], rows[random() % i]);
    for (size_t count = task.test ? 0 : (rows.size() + 1) / 3; count > 0; --count) {
      held.push_back(rows.back());
      rows.pop_back();
    }
    for (size_t i = 0; i < rows.size(); ++i)
      order.emplace_back(i < 2 ? i - 2.0 : (i + 0.5) / rows.size(), rows[i]);
  }
  if (!task.test && held.empty())
    throw Error("the task \"{}\" has too few rows to hold any out; give it {}", task.name,
                option_name("test"));
  std::ranges::sort(order);
  learned.reserve(order.size());
  for (const auto& [place, row] : order) learned.push_back(row);
  if (!task.test) task.test = task.examples.select(held);
  task.examples = task.examples.select(learned);
}

std::vector<CurvePoint> plan_curve(const Examples& examples) {
  std::vector<CurvePoint> curve;
  for (const size_t rows : kCurveRows)
    if (rows >= 2 * examples.classes.size() && rows < examples.size()) curve.push_back({rows});
  curve.push_back({examples.size()});
  return curve;
}

void summarise(LifelongReport& report) {
  const double count = report.tasks.size();
  for (TaskCurve& task : report.tasks) {
    for (const CurvePoint& point : task.curve) {
      task.forward_transfer += (point.with_earlier - point.alone) / task.curve.size();
      task.backward_transfer += (point.with_all - point.with_earlier) / task.curve.size();
    }
    report.mean_accuracy += task.accuracy / count;
    report.mean_balanced_accuracy += task.balanced_accuracy / count;
    if (&task != &report.tasks.front())
      report.forward_transfer += task.forward_transfer / (count - 1);
    if (&task != &report.tasks.back())
      report.backward_transfer += task.backward_transfer / (count - 1);
  }
}

}  // namespace

LifelongReport run_lifelong(TaskStore& store, std::vector<TaskData> tasks,
                            const TaskOptions& options, Existing existing, uint32_t seed,
                            const SolverOptions& solver) {
  std::vector<std::string> names;
  for (TaskData& task : tasks) {
    store.check_saving(task.name, existing);
    if (std::ranges::count(names, task.name) > 0)
      throw UsageError("two tasks would be named \"{}\"; rename one of the files", task.name);
    names.push_back(task.name);
    arrange(task, seed);
  }

  const auto learn = [&](size_t i, size_t rows, const TaskOptions& how, size_t known,
                         bool to_store = false) {
    return TaskLearner(store, solver, to_store)
        .learn(names[i], tasks[i].examples.select(first_rows(rows)), how,
               std::span(names).subspan(known));
  };
  const auto test = [&](size_t i, Task task) {
    return Classifier(std::move(task)).score(*tasks[i].test);
  };
  TaskOptions alone = options;
  alone.transfer = Transfer::none;

  LifelongReport report;
  for (size_t i = 0; i < tasks.size(); ++i) {
    report.tasks.push_back({names[i], plan_curve(tasks[i].examples)});
    for (CurvePoint& point : report.tasks[i].curve) {
      point.alone = test(i, learn(i, point.rows, alone, i).task).balanced_accuracy();
      const bool last = point.rows == tasks[i].examples.size();
      const Learned learned = learn(i, point.rows, options, i, last);
      point.with_earlier = test(i, learned.task).balanced_accuracy();
      if (last) store.save(learned.task, learned.training_set, existing);
    }
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    for (CurvePoint& point : report.tasks[i].curve)
      point.with_all =
          test(i, learn(i, point.rows, options, names.size()).task).balanced_accuracy();
    const Confusion confusion = test(i, store.load(names[i]));
    report.tasks[i].accuracy = confusion.accuracy();
    report.tasks[i].balanced_accuracy = confusion.balanced_accuracy();
  }
  summarise(report);
  return report;
}

}  // namespace catena::tasks
