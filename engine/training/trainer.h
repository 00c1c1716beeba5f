#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/learning/learner.h"
#include "engine/training/corpus.h"

namespace catena {

// One run of training. Unlike settings, none of this is stored with the model.
struct TrainingPlan {
  std::vector<std::string> inputs;
  InputOptions reading;
  uint32_t passes = 1;
  bool compose_every_pass = false;
  std::vector<std::string> test_inputs;
  uint64_t test_every = 0;  // in episodes; 0 for intervals that grow with the clock
};

// Feeds a model its passes over the inputs, keeps its history, and takes its checkpoints.
class Trainer : private TextSink {
 public:
  // Throws if an input is missing.
  Trainer(MutableModel& model, TrainingPlan plan);

  void run();

  // The model as it is now.
  HistoryPoint status() const;

  // Optional. The progress is that of all passes together.
  std::function<void(const InputProgress&)> on_progress;
  std::function<void(const HistoryPoint&)> on_test;

 private:
  void text(std::string_view piece) override { learner_.read(piece); }
  void end_document() override { learner_.end_document(); }
  void tick(const InputProgress& progress) override;

  void beat(uint64_t clock);
  void record_history(bool with_test);

  MutableModel& model_;
  TrainingPlan plan_;
  Corpus corpus_;
  std::optional<Corpus> test_corpus_;
  Learner learner_;
  uint32_t pass_ = 1;
  uint64_t earlier_passes_bytes_ = 0;
  uint64_t this_pass_bytes_ = 0;
};

}  // namespace catena
