#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/learning/learner.h"
#include "engine/training/checkpointer.h"
#include "engine/training/memory_watch.h"
#include "engine/training/month_scorer.h"
#include "engine/training/plan.h"
#include "engine/training/resume/resumer.h"

namespace catena {

// What a run tells and asks its caller. Any may be empty. All are called on the caller's thread,
// and may read the model.
struct TrainingHooks {
  std::function<bool()> should_stop{};
  std::function<void(const InputProgress&)> on_progress{};  // of all passes together
  std::function<void(const HistoryPoint&)> on_test{};
  std::function<void(uint32_t pass, const PassReport&)> on_pass{};
  std::function<void()> on_shrink{};  // the model was cut back to stay in its budget
};

// One run of training. The corpus is read through a Resumer, which drops what the model has learned
// already; the rest goes to the Learner, and between its pieces the Checkpointer may save.
class Trainer : private Resumer::Sink, private Learner::Observer {
 public:
  // Throws if an input is missing.
  Trainer(MutableModel& model, TrainingPlan plan);

  // Has the first pass score each month before learning it. `path` is the model's own.
  MonthScorer& score_months(const std::filesystem::path& path);

  // Returns false if `should_stop` ended it early, at a checkpoint. If an input fails, what was
  // read whole is saved first. What it throws says what the model on disk holds.
  bool run(TrainingHooks hooks = {});

  // The model as it is now.
  HistoryPoint status() const { return history_point(model_.records(), pass_); }
  double checkpoint_seconds() const { return checkpoints_.seconds(); }
  std::string holdings() const { return checkpoints_.holdings(); }

 private:
  void begin_document(const Document& document) override;
  void text(std::string_view piece) override;
  void end_document() override;
  void end_interrupted_document(uint32_t pass) override;
  void tick(const InputProgress& progress) override;
  void on_interval(uint64_t clock) override;
  void on_shrink() override;

  void run_passes();
  LearningMode mode_of(uint32_t pass) const;
  HistoryPoint measure(bool with_test);
  void stop_if_asked();
  [[noreturn]] void fail(std::string_view cause);

  MutableModel& model_;
  TrainingPlan plan_;
  TrainingHooks hooks_;
  Corpus corpus_;
  std::optional<Corpus> test_corpus_;
  Resumer resumer_;
  Learner learner_;
  std::optional<MonthScorer> months_;
  Checkpointer checkpoints_;
  MemoryWatch memory_;

  uint32_t pass_ = 1;
  uint64_t pass_bytes_ = 0;  // of input: the most that a pass has read
  bool stopping_ = false;
};

}  // namespace catena
