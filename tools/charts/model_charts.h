#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/inspect.h"
#include "tools/charts/chart.h"

// The charts of a model that both the report and the browser's overview show.
namespace catena::html {

inline constexpr const char* kMatchingUnit = "characters predicted per episode";

// One measure over the model's history. If that has no tests, `evaluated` is shown at its end.
std::string learning_curve(const ModelSummary& model, const std::string& title,
                           const std::string& unit, double Performance::* measure,
                           std::optional<Performance> evaluated = {});

std::string vocabulary_curve(const ModelSummary& model);

// One measure of the months that training scored.
std::string month_chart(const ModelSummary& model, const std::string& title,
                        const std::string& unit, double MonthScore::* measure,
                        Scale scale = Scale::linear);

std::string frequency_chart(const Census& census);
// `targets`, if there are any, counts an evaluation's episodes by the length of their target.
std::string length_chart(const Census& census, const std::vector<uint64_t>& targets = {});

}  // namespace catena::html
