#include "tools/cli/task_views.h"

#include <nlohmann/json.hpp>

namespace catena {

using namespace tasks;

std::vector<uint32_t> PredictionView::top_classes(const Prediction& prediction) const {
  if (top == 0) return {};
  std::vector<uint32_t> classes = prediction.ranking(top);
  std::erase_if(classes, [&](uint32_t label) { return !admits(prediction, label); });
  return classes;
}

Json json_of(const TaskSummary& task) {
  Json sources = Json::array(), passed_over = Json::array();
  for (const Contribution& note : task.contributions) {
    if (!note.passed_over.empty()) {
      passed_over.push_back({{"task", note.name}, {"reason", note.passed_over}});
      continue;
    }
    Json& source = sources.emplace_back(Json{{"task", note.name}, {"share", note.share}});
    if (task.options.method() != Transfer::selective) continue;
    source["divergence"] = note.divergence;
    source["rows"] = note.rows;
    source["support_vectors"] = note.support_vectors;
  }
  const Settings& settings = task.settings;
  return {{"task", task.name},
          {"input", describe(task.layout.form)},
          {"rows", task.rows},
          {"rows_set_aside", task.rows_set_aside},
          {"batches", task.last_batch},
          {"features", task.features},
          {"classes", task.classes.names()},
          {"kernel", name_of(settings.kernel.type)},
          {"cost", settings.cost},
          {"gamma", settings.kernel.type == KernelType::rbf ? Json(settings.kernel.gamma) : Json()},
          {"scale", settings.scale},
          {"balance", settings.balance},
          {"transfer", name_of(task.options.method())},
          {"iterations", task.report.iterations},
          {"converged", task.report.converged},
          {"objective", task.report.objective},
          {"support_vectors", task.report.support_vectors},
          {"cross_validated", task.estimate.accuracy},
          {"mean_extra_bound", task.mean_extra_bound},
          {"sources", sources},
          {"passed_over", passed_over}};
}

Json json_of(const Learned& learned) {
  Json value = json_of(learned.task.summary);
  if (const auto& drift = learned.drift)
    value["drift"] = {{"detected", drift->detected},
                      {"error", drift->error},
                      {"expected_error", drift->expected_error},
                      {"rows_dropped", drift->outdated.size()}};
  return value;
}

Json json_of(const Prediction& prediction, const Classes& classes, const PredictionView& view,
             const std::string* id) {
  const auto add_label = [&](Json& to, uint32_t label) {
    to["label"] = classes[label];
    if (const Json text = text_json(classes[label]); text.contains("hex")) to["hex"] = text["hex"];
  };
  Json value = Json::object();
  if (id != nullptr) value["id"] = *id;
  value["label"] = nullptr;
  if (view.admits(prediction, prediction.label)) add_label(value, prediction.label);
  value["score"] = prediction.score;
  value["probability"] = prediction.probabilities.at(prediction.label);
  if (view.top > 0) value["top"] = Json::array();
  for (const uint32_t label : view.top_classes(prediction)) {
    Json& item = value["top"].emplace_back();
    add_label(item, label);
    item["probability"] = prediction.probabilities[label];
  }
  if (!view.evidence) return value;
  Json& list = value["evidence"] = Json::array();
  for (const Evidence& each : prediction.evidence) {
    constexpr const char* kKinds[] = {"column", "word", "category", "ngram"};
    Json& item = list.emplace_back(text_json(each.text));
    item["kind"] = kKinds[static_cast<size_t>(each.kind)];
    item["weight"] = each.weight;
  }
  return value;
}

Json json_of(const Confusion& confusion) {
  Json classes = Json::array(), table = Json::array();
  for (size_t label = 0; label < confusion.classes().size(); ++label) {
    classes.push_back({{"label", confusion.classes()[label]},
                       {"rows", confusion.rows_of(label)},
                       {"precision", confusion.precision(label)},
                       {"recall", confusion.recall(label)},
                       {"f1", confusion.f1(label)}});
    Json& row = table.emplace_back(Json::array());
    for (size_t other = 0; other < confusion.classes().size(); ++other)
      row.push_back(confusion.count(label, other));
  }
  return {{"rows", confusion.rows()},
          {"accuracy", confusion.accuracy()},
          {"balanced_accuracy", confusion.balanced_accuracy()},
          {"f1", confusion.macro_f1()},
          {"classes", classes},
          {"confusion", table}};
}

Json json_of(const LifelongReport& report) {
  Json tasks = Json::array();
  for (const TaskCurve& task : report.tasks) {
    Json curve = Json::array();
    for (const CurvePoint& point : task.curve)
      curve.push_back({{"rows", point.rows},
                       {"alone", point.alone},
                       {"with_earlier", point.with_earlier},
                       {"with_all", point.with_all}});
    tasks.push_back({{"task", task.name},
                     {"accuracy", task.accuracy},
                     {"balanced_accuracy", task.balanced_accuracy},
                     {"forward_transfer", task.forward_transfer},
                     {"backward_transfer", task.backward_transfer},
                     {"curve", curve}});
  }
  return {{"mean_accuracy", report.mean_accuracy},
          {"mean_balanced_accuracy", report.mean_balanced_accuracy},
          {"forward_transfer", report.forward_transfer},
          {"backward_transfer", report.backward_transfer},
          {"tasks", tasks}};
}

}  // namespace catena
