#pragma once

#include "engine/api/evaluate.h"
#include "engine/api/inspect.h"
#include "engine/api/predict.h"
#include "engine/api/records.h"
#include "engine/inspection/surprise.h"
#include "tools/cli/output.h"

namespace catena {

// The engine's results as JSON. Scripts rely on these names; docs/reference/tools.md lists them.
Json json_of(const ModelSummary& summary);
Json json_of(const HistoryPoint& point);
Json json_of(const std::vector<MonthScore>& scores);
Json json_of(const Tally& tally);
Json json_of(const EvaluateResult& result);
Json json_of(const Census& census);
Json json_of(const NodeReport& node);
Json json_of(const std::vector<Phrase>& phrases);
Json json_of(const Segment& segment);
Json json_of(std::span<const Candidate> candidates);
Json json_of(const std::vector<Completion>& completions);
Json json_of(std::string_view line, const LineScore& score);
Json json_of(const std::vector<ListEntry>& entries);
// With `models`, the names of those that scored it, it also says which fits best.
Json json_of(const ScoredRecord& record, std::span<const std::string> models = {});

// A model's size and score, on one line.
std::string describe(const HistoryPoint& point);

}  // namespace catena
