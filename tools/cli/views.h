#pragma once

#include "engine/evaluation/breakdown.h"
#include "engine/inspection/census.h"
#include "engine/inspection/listing.h"
#include "engine/inspection/node_report.h"
#include "engine/inspection/phrases.h"
#include "engine/inspection/surprise.h"
#include "engine/prediction/gap_filler.h"
#include "engine/prediction/novelty.h"
#include "tools/cli/output.h"

namespace catena {

// The engine's results as JSON. Scripts rely on these names; docs/reference/tools.md lists them.
Json json_of(const Model& model);
Json json_of(const HistoryPoint& point);
Json json_of(const std::vector<MonthScore>& scores);
Json json_of(const Tally& tally);
Json json_of(const Breakdown& breakdown);
Json json_of(const Census& census);
Json json_of(const NodeReport& node);
Json json_of(const std::vector<Phrase>& phrases);
Json json_of(const Segment& segment);
Json json_of(std::span<const Candidate> candidates);
Json json_of(const std::vector<Completion>& completions);
Json json_of(std::string_view line, const LineScore& score);
Json json_of(const std::vector<ListEntry>& entries);

}  // namespace catena
