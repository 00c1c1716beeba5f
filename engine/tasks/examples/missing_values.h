#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>

#include "engine/tasks/examples/examples.h"

// A missing number is replaced as its row is read, so nothing that learns or predicts meets one.
namespace catena::tasks {

// An entry's value until impute() has replaced it.
inline constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

// For each column of numbers, its mean. A column also gets an indicator if its values are missing
// more often in some classes than chance explains; otherwise one would only add noise.
std::map<std::string, Imputation> fit_imputations(const Examples& examples);

// Replaces each missing value as the layout says, and adds their numbers to `counts`, by column.
void impute(Examples& examples, std::map<std::string, uint64_t>& counts);

}  // namespace catena::tasks
