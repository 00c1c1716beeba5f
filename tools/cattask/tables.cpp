#include "tools/cattask/tables.h"

#include <algorithm>
#include <format>
#include <utility>

#include "store/strings.h"
#include "tools/cli/output.h"

namespace catena {
namespace {

using namespace tasks;
using Grid = std::vector<std::vector<std::string>>;

constexpr size_t kShown = 10;  // of a list that may be long
constexpr size_t kMostConfusionColumns = 40;

// The first column is set left and the others right.
void print_grid(const Grid& grid) {
  std::vector<size_t> widths(grid[0].size());
  for (const auto& row : grid)
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  for (const auto& row : grid) {
    print(std::format("{:<{}}", row[0], widths[0]));
    for (size_t i = 1; i < row.size(); ++i) print(std::format("  {:>{}}", row[i], widths[i]));
    print_line("");
  }
}

void print_fact(std::string_view name, std::string_view value) {
  print_line(std::format("{:<19}{}", name, printable(value)));
}

std::string percent(double share) { return std::format("{:.2f}%", 100 * share); }
std::string points(double change) { return std::format("{:+.2f} points", 100 * change); }

std::string first_few(std::span<const std::string> names) {
  const auto shown = names.first(std::min(names.size(), kShown));
  return std::format("{}{}", joined(shown), shown.size() < names.size() ? ", ..." : "");
}

void print_facts(std::string_view name, const std::vector<std::string>& lines) {
  for (size_t i = 0; i < std::min(lines.size(), kShown); ++i)
    print_fact(i == 0 ? name : "", lines[i]);
  if (lines.size() > kShown)
    print_fact("", std::format("and {} more; see --json", lines.size() - kShown));
}

void print_contributions(const TaskSummary& task) {
  std::vector<std::string> used, passed_over;
  for (const Contribution& note : task.contributions) {
    if (!note.passed_over.empty()) {
      passed_over.push_back(note.name + ": " + note.passed_over);
      continue;
    }
    used.push_back(std::format("{} ({:.0f}%)", note.name, 100 * note.share));
    if (task.options.method() == Transfer::selective)
      used.back() += std::format(": divergence {:.3f}, {} support vectors for {} rows",
                                 note.divergence, note.support_vectors, note.rows);
  }
  if (used.empty()) used.emplace_back("none");
  print_facts("sources", used);
  print_facts("passed over", passed_over);
}

}  // namespace

void print_table(const TaskSummary& task) {
  const Settings& settings = task.settings;
  const Layout& layout = task.layout;
  print_fact("task", task.name);
  print_fact("rows", std::format("{} of {}, {} features", with_commas(task.rows),
                                 describe(layout.form), with_commas(task.features)));
  if (task.last_batch > 1)
    print_fact("batches", std::format("{}; {} rows are set aside", task.last_batch,
                                      with_commas(task.rows_set_aside)));
  if (!layout.texts.empty()) print_fact("text", first_few(layout.texts));
  if (!layout.numbers.empty()) print_fact("numbers", first_few(layout.numbers));
  if (!layout.choices.empty()) print_fact("categorical", first_few(layout.choices));
  print_fact("classes", first_few(task.classes.names()));
  const bool rbf = settings.kernel.type == KernelType::rbf;
  print_fact("kernel",
             std::format("{}, cost {:.4g}{}{}{}", name_of(settings.kernel.type), settings.cost,
                         rbf ? std::format(", gamma {:.4g}", settings.kernel.gamma) : "",
                         settings.scale ? ", columns scaled" : "",
                         settings.balance ? ", classes balanced" : ""));
  print_fact("iterations",
             with_commas(task.report.iterations) +
                 (task.report.converged ? "" : ", the limit: try --scale yes or a lower --cost"));
  print_fact("support vectors", with_commas(task.report.support_vectors));
  print_fact("cross-validated",
             percent(task.estimate.accuracy) + " balanced accuracy, on a sample, without transfer");
  print_fact("transfer", name_of(task.options.method()));
  print_contributions(task);
}

void print_table(const std::vector<TaskSummary>& all) {
  Grid grid{{"task", "input", "rows", "classes", "kernel", "cross-validated", "sources"}};
  for (const TaskSummary& task : all)
    grid.push_back(
        {printable(task.name), std::string(describe(task.layout.form)), with_commas(task.rows),
         with_commas(task.classes.size()), std::string(name_of(task.settings.kernel.type)),
         percent(task.estimate.accuracy),
         with_commas(std::ranges::count(task.contributions, "", &Contribution::passed_over))});
  print_grid(grid);
}

void print_table(const Learned& learned) {
  print_table(learned.task.summary);
  const std::optional<Drift>& drift = learned.drift;
  if (!drift) return;
  if (!drift->detected) return print_fact("drift", "none detected");
  print_fact("drift",
             std::format("detected: {} of the added rows were mistaken, against {} before; "
                         "{} earlier rows set aside",
                         percent(drift->error), percent(drift->expected_error),
                         with_commas(drift->outdated.size())));
}

void print_table(const Confusion& confusion) {
  print_fact("rows", with_commas(confusion.rows()));
  print_fact("accuracy", percent(confusion.accuracy()));
  print_fact("balanced accuracy", percent(confusion.balanced_accuracy()));
  print_fact("macro F1", percent(confusion.macro_f1()));

  const Classes& classes = confusion.classes();
  Grid scores{{"label", "rows", "precision", "recall", "F1"}}, table{{"true \\ predicted"}};
  for (size_t label = 0; label < classes.size(); ++label) {
    const std::string name = printable(classes[label]);
    scores.push_back({name, with_commas(confusion.rows_of(label)),
                      percent(confusion.precision(label)), percent(confusion.recall(label)),
                      percent(confusion.f1(label))});
    table[0].push_back(name);
    table.push_back({name});
    for (size_t other = 0; other < classes.size(); ++other)
      table.back().push_back(with_commas(confusion.count(label, other)));
  }
  print_line("");
  print_grid(scores);
  print_line("");
  if (classes.size() > kMostConfusionColumns)
    return print_line("The confusion table is too wide to show; see --json.");
  print_grid(table);
}

void print_table(const LifelongReport& report) {
  Grid grid{{"balanced accuracy", "rows", "alone", "with earlier tasks", "with all tasks"}};
  for (const TaskCurve& task : report.tasks)
    for (const CurvePoint& point : task.curve)
      grid.push_back({&point == task.curve.data() ? printable(task.name) : "",
                      with_commas(point.rows), percent(point.alone), percent(point.with_earlier),
                      percent(point.with_all)});
  print_grid(grid);
  print_line("");
  print_fact("mean accuracy", std::format("{}, balanced {}", percent(report.mean_accuracy),
                                          percent(report.mean_balanced_accuracy)));
  print_fact("forward transfer", points(report.forward_transfer));
  print_fact("backward transfer",
             points(report.backward_transfer) + ", if tasks were learned again");
}

void print_prediction(const Prediction& prediction, const Classes& classes,
                      const PredictionView& view, const std::string* id) {
  if (id != nullptr) print(printable(*id) + '\t');
  if (view.top == 0 && view.admits(prediction, prediction.label))
    print(printable(classes[prediction.label]));
  for (const char* gap = ""; const uint32_t label : view.top_classes(prediction))
    print(std::format("{}{}\t{:.4f}", std::exchange(gap, "\t"), printable(classes[label]),
                      prediction.probabilities[label]));
  for (const Evidence& each : prediction.evidence) {
    const bool quoted = each.kind >= Evidence::Kind::category;
    print(std::format("\t{} {:.2g}", quoted ? in_quotes(each.text) : printable(each.text),
                      each.weight));
  }
  print_line("");
}

}  // namespace catena
