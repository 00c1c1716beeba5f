#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "engine/model/history.h"
#include "engine/model/settings.h"
#include "engine/training/cluster/peers.h"
#include "engine/training/plan.h"

namespace catena {

// One model, trained by many processes. All of them are given the same job.
struct Job {
  std::filesystem::path model;  // created by rank 0
  // Where the ranks keep their work, in MODEL.ranks. It need not be shared. If empty, beside MODEL.
  std::filesystem::path scratch;
  // The model to take the categories from, where rank 0 runs. If absent, it learns a sample.
  std::optional<std::string> vocabulary;
  TrainingPlan plan;  // every rank must find the same files at its inputs
  SettingValues settings;

  // All optional, and about this rank alone. Progress is that of the present stage.
  std::function<void(std::string_view stage)> on_stage;
  std::function<void(const InputProgress&)> on_progress;
  std::function<bool()> should_stop;
};

// Plays this rank's part: takes the vocabulary, learns a shard, and merges up a binomial tree. Rank
// 0 returns the new model's status. If any rank fails, the others must be ended; the same job then
// goes on from their checkpoints, and makes the model of an unbroken one.
std::optional<HistoryPoint> run_job(const Job& job, Peers& peers);

}  // namespace catena
