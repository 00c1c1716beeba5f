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
void arrange(Lesson& lesson, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<std::pair<double, uint32_t>> order;
  std::vector<uint32_t> learned, held;
  for (std::vector<uint32_t> rows : lesson.examples.rows_by_class()) {
    for (size_t i = rows.size(); i > 1; --i) std::swap(rows[i - 1], rows[random() % i]);
    for (size_t count = lesson.test ? 0 : (rows.size() + 1) / 3; count > 0; --count) {
      held.push_back(rows.back());
      rows.pop_back();
    }
    for (size_t i = 0; i < rows.size(); ++i)
      order.emplace_back(i < 2 ? i - 2.0 : (i + 0.5) / rows.size(), rows[i]);
  }
  if (!lesson.test && held.empty())
    throw Error("the task \"{}\" has too few rows to hold any out; give it {}", lesson.name,
                option_name("test"));
  std::ranges::sort(order);
  learned.reserve(order.size());
  for (const auto& [place, row] : order) learned.push_back(row);
  if (!lesson.test) lesson.test = lesson.examples.select(held);
  lesson.examples = lesson.examples.select(learned);
}

std::vector<CurvePoint> plan_curve(const Examples& examples) {
  std::vector<CurvePoint> curve;
  for (const size_t rows : kCurveRows)
    if (rows >= 2 * examples.classes.size() && rows < examples.size()) curve.push_back({rows});
  curve.push_back({examples.size()});
  return curve;
}

void summarise(LifelongReport& report) {
  const double count = report.lessons.size();
  for (LessonReport& lesson : report.lessons) {
    for (const CurvePoint& point : lesson.curve) {
      lesson.forward_transfer += (point.with_earlier - point.alone) / lesson.curve.size();
      lesson.backward_transfer += (point.with_all - point.with_earlier) / lesson.curve.size();
    }
    report.mean_accuracy += lesson.accuracy / count;
    report.mean_balanced_accuracy += lesson.balanced_accuracy / count;
    report.forgetting += (lesson.curve.back().with_earlier - lesson.balanced_accuracy) / count;
    if (&lesson != &report.lessons.front())
      report.forward_transfer += lesson.forward_transfer / (count - 1);
    if (&lesson != &report.lessons.back())
      report.backward_transfer += lesson.backward_transfer / (count - 1);
  }
}

}  // namespace

LifelongReport run_lifelong(TaskStore& store, std::vector<Lesson> lessons, const Recipe& recipe,
                            Existing existing, uint32_t seed, const Effort& effort) {
  std::vector<std::string> names;
  for (Lesson& lesson : lessons) {
    store.check_saving(lesson.name, existing);
    if (std::ranges::count(names, lesson.name) > 0)
      throw UsageError("two tasks would be named \"{}\"; rename one of the files", lesson.name);
    names.push_back(lesson.name);
    arrange(lesson, seed);
  }

  const TaskLearner learner(store, effort);
  const auto learn = [&](size_t i, size_t rows, const Recipe& how, size_t known) {
    return learner.learn(names[i], lessons[i].examples.select(first_rows(rows)), how,
                         std::span(names).subspan(known));
  };
  const auto test = [&](size_t i, Task task) {
    return Classifier(std::move(task)).score(*lessons[i].test);
  };
  Recipe alone = recipe;
  alone.transfer = Transfer::none;

  LifelongReport report;
  for (size_t i = 0; i < lessons.size(); ++i) {
    report.lessons.push_back({names[i], plan_curve(lessons[i].examples)});
    for (CurvePoint& point : report.lessons[i].curve) {
      point.alone = test(i, learn(i, point.rows, alone, i).task).balanced_accuracy();
      const Learned learned = learn(i, point.rows, recipe, i);
      point.with_earlier = test(i, learned.task).balanced_accuracy();
      if (point.rows == lessons[i].examples.size())
        store.save(learned.task, learned.experience, existing);
    }
  }
  for (size_t i = 0; i < lessons.size(); ++i) {
    for (CurvePoint& point : report.lessons[i].curve)
      point.with_all = test(i, learn(i, point.rows, recipe, names.size()).task).balanced_accuracy();
    const Confusion confusion = test(i, store.load(names[i]));
    report.lessons[i].accuracy = confusion.accuracy();
    report.lessons[i].balanced_accuracy = confusion.balanced_accuracy();
  }
  summarise(report);
  return report;
}

}  // namespace catena::tasks
