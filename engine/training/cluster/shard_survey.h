#pragma once

#include <vector>

#include "engine/model/marks.h"
#include "engine/training/trainer.h"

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

// A file that was cut is in no shard's marks. These are the marks of the one, if any, that begins
// in `shard`, so that the merged model knows that it has learned it.
std::vector<Mark> marks_of_cut_file(const TrainingPlan& plan, Shard shard);

}  // namespace catena
