#pragma once

#include <string_view>

#include "engine/learning/composer.h"
#include "engine/learning/episodes.h"
#include "engine/learning/log_learner.h"
#include "engine/learning/tuner.h"
#include "engine/learning/worker_thread.h"
#include "engine/model/model.h"

namespace catena {

// What a pass over an input teaches, besides edges.
struct LearningMode {
  // For the first pass only, or the same text would be counted twice. Fitting goes with it.
  bool counts = true;
  // For the first pass only, or the vocabulary would memorise the input.
  bool composes = true;
  // What the caller itself needs of the model's memory budget.
  uint64_t reserved_bytes = 0;
};

// Plays the prediction game on a stream of text. What it learns depends on the text, the settings
// and the clock, never on how the text is cut into pieces. Between calls, all its state is in the
// model, so a checkpoint may be taken at any such time.
class Learner {
 public:
  // Periodic work is done whenever the number of categories read is a multiple of this.
  static constexpr uint64_t kInterval = 1000;

  // Its functions may read the model.
  class Observer {
   public:
    virtual ~Observer() = default;
    // After each interval's work, with the number of categories read.
    virtual void on_interval(uint64_t clock) = 0;
    // The model has been cut back to stay in its memory budget.
    virtual void on_shrink() = 0;
  };

  // With more than one thread, a second counts bytes while the first plays; the model is the same.
  // `observer` may be null, and must outlive the learner.
  explicit Learner(MutableModel& model, uint32_t threads = 1, Observer* observer = nullptr);

  // Marks where one log ends and another begins, perhaps of another service.
  void begin_file() { records_.patterns.totals().source = 0; }
  // The next piece of the present document. Its last few bytes wait for the next call.
  void read(std::string_view piece, const LearningMode& mode = {});
  // Plays the episodes that were waiting for text to their right.
  void end_document(const LearningMode& mode = {});

 private:
  uint64_t categories_read() const;
  void read_text(std::string_view piece, const LearningMode& mode);
  void learn(const LearningMode& mode, bool at_end);
  void move_window(uint64_t until, bool composes, bool at_end);
  void note_sighting(Token token, uint64_t clock);
  void play(size_t waiting);
  void do_periodic_work(uint64_t clock, const LearningMode& mode);

  MutableModel& model_;
  Records& records_;
  Stream& stream_;
  Observer* observer_;
  LogLearner log_;
  Composer composer_;
  VoteBuffers buffers_;
  Tuner tuner_;
  WorkerThread worker_;
};

}  // namespace catena
