#pragma once

#include <optional>

#include "engine/tasks/hypothesis/fit.h"

namespace catena::tasks {

// The settings that the user gave.
struct GivenSettings {
  std::optional<KernelType> kernel;
  std::optional<double> cost;
  std::optional<double> gamma;
  std::optional<bool> scale;
  std::optional<bool> balance;

  bool operator==(const GivenSettings&) const = default;
};

// Fills in the rest by rule and, for numbers, by cross-validation on a sample. A given cost or γ
// means what it does in libsvm, so either turns scaling off, and a cost turns balancing off.
Settings choose_settings(const Examples& examples, const GivenSettings& given,
                         const SolverOptions& solver);

}  // namespace catena::tasks
