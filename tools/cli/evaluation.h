#pragma once

#include <string>

#include "engine/evaluation/breakdown.h"
#include "engine/evaluation/evaluator.h"
#include "engine/training/corpus.h"
#include "engine/training/resume/overlap.h"
#include "tools/cli/output.h"

namespace CLI {
class App;
}

// One evaluation, as cateval, the C++ library and the Python module all run it.
namespace catena {

struct EvaluationPlan {
  InputOptions reading;
  EvaluationOptions options;
  std::string by;  // "file", "month" or neither
};

void add_evaluation_options(CLI::App& app, EvaluationPlan& plan);

struct Evaluated {
  Tally total;
  bool grouped;         // as the plan asked
  Breakdown breakdown;  // if it did not ask, by whichever months are known
  Overlap::Result overlap;
};

// `evaluator` must be a new one of `model`. Throws if `feed` gives no text.
Evaluated run_evaluation(const Model& model, Evaluator& evaluator, const EvaluationPlan& plan,
                         const Feed& feed);

Json json_of(const Evaluated& evaluated);

}  // namespace catena
