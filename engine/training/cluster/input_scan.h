#pragma once

#include <vector>

#include "engine/model/model.h"
#include "engine/training/plan.h"

// What a job finds out about its input before and after learning it.
namespace catena {

// Of the files' names and sizes, and if asked their times of change. Throws if one is a pipe.
uint64_t digest_of_files(const TrainingPlan& plan, bool with_times);

// How the vocabulary is learned.
struct Sample {
  Shard shard;
  Settings settings;
};
Sample sample_for(const TrainingPlan& plan, const Settings& settings, uint32_t ranks);

// The steps that automatic composition would have taken on so many times the sample's text.
uint32_t lengthenings_for_whole(const Model& sample, uint32_t times);

// The files and archive members that begin in one shard, read whole.
struct ShardFiles {
  struct Text {
    uint64_t digest;
    uint64_t file;                                  // see Shard::admits
    auto operator<=>(const Text&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  std::vector<Text> texts;
  std::vector<Fingerprint> fingerprints;  // as of the plan's last pass
};
ShardFiles read_shard_files(const TrainingPlan& plan, Shard shard);

// The files whose text is that of an earlier one, in order.
std::vector<uint64_t> copies_among(std::vector<ShardFiles::Text> texts);

}  // namespace catena
