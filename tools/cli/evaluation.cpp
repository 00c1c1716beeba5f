#include "tools/cli/evaluation.h"

#include <nlohmann/json.hpp>

#include "engine/input/months.h"
#include "engine/prediction/limits.h"
#include "tools/cli/input_options.h"
#include "tools/cli/tool.h"
#include "tools/cli/views.h"

namespace catena {

void add_evaluation_options(CLI::App& app, EvaluationPlan& plan) {
  app.add_option("--top", plan.options.top,
                 "The k of the top-k measures, and the words on offer while typing [5]")
      ->check(CLI::Range(1U, kMostCandidates));
  app.add_option(
         "--keys-every", plan.options.keys_every,
         "Simulate typing in one episode of N; 1 is exact and slow [32, after the first 8,192]")
      ->check(CLI::Range(1U, UINT32_MAX));
  add_threads_option(app, plan.options.threads);
  app.add_option("--by", plan.by, "Also give the results of each file or month")
      ->check(CLI::IsMember({"file", "month"}));
  add_input_options(app, plan.reading);
}

Evaluated run_evaluation(const Model& model, Evaluator& evaluator, const EvaluationPlan& plan,
                         const Feed& feed) {
  Breakdown breakdown(plan.by == "file" ? Breakdown::By::kFile : Breakdown::By::kMonth);
  evaluator.on_document = [&](const Document& document, const Tally& tally) {
    if (plan.by == "month" && document.month.empty()) fail_unknown_month(document.file);
    breakdown.add(document, tally);
  };
  Overlap overlap(model, evaluator);
  feed(overlap);
  if (evaluator.total().episodes == 0) throw Error("the input holds no text to evaluate");
  return {evaluator.total(), !plan.by.empty(), std::move(breakdown), overlap.finish()};
}

Json json_of(const Evaluated& evaluated) {
  Json value = json_of(evaluated.total);
  value["share_in_training"] = evaluated.overlap.share();
  if (evaluated.grouped) value["groups"] = json_of(evaluated.breakdown);
  return value;
}

}  // namespace catena
