#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "engine/model/model.h"

namespace catena {

struct MergeOptions {
  // The new model's budget, such as "4G". If absent, the largest of the models'.
  std::optional<std::string> memory;
  // Lets text that several models have learned count several times.
  bool allow_repeats = false;
  // In bytes of the models' records.
  std::function<void(const InputProgress&)> on_progress;
};

// Creates `out`, which knows all that `models` have learned and can go on learning. They stay as
// they are. If they cannot be merged soundly, throws the reason and leaves nothing behind.
HistoryPoint merge_models(std::span<const std::string> models, const std::filesystem::path& out,
                          const MergeOptions& options = {});

}  // namespace catena
