#include "engine/api/predict.h"

#include "engine/api/options.h"

namespace catena {

FillQueries::FillQueries(const Model& model, int64_t top)
    : top_(checked_count("top", top, kMostCandidates)), filler_(model) {}

CompleteQueries::CompleteQueries(const Model& model, int64_t top, int64_t words)
    : options_{checked_count("top", top, kMostCandidates),
               checked_count("words", words, kMostWords)},
      completer_(model) {
  require_counts(model, "completion");
}

ScoreQueries::ScoreQueries(const Model& model) : model_(model) { require_counts(model, "scoring"); }

}  // namespace catena
