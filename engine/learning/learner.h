#pragma once

#include <functional>
#include <string_view>

#include "engine/learning/composer.h"
#include "engine/learning/episodes.h"
#include "engine/learning/side_thread.h"
#include "engine/learning/tuner.h"
#include "engine/model/budget.h"
#include "engine/model/model.h"

namespace catena {

// Plays the prediction game on a stream of text. What it learns depends on the text, the settings
// and the clock, never on how the text is cut into pieces. Between calls, all its state is in the
// model, so a checkpoint may be taken at any such time.
class Learner {
 public:
  // Periodic work happens when the number of categories read is a multiple of this.
  static constexpr uint64_t kBeat = 1000;

  // With more than one thread, a second counts bytes while the first plays. The model is the same.
  explicit Learner(MutableModel& model, uint32_t threads = 1);

  // The next piece of the present document. Its last few bytes wait for the next call.
  void read(std::string_view piece);
  // Plays the episodes that were waiting for text to their right.
  void end_document();

  // On for the first pass over an input only, or the vocabulary would memorise it.
  bool composing = true;
  // Likewise, or the same text would be counted twice. Tuning stops with it.
  bool counting = true;
  Bounds bounds;
  // Called at each beat with the number of categories read. It may read the model.
  std::function<void(uint64_t clock)> on_beat;
  // Called when the model has been cut back to stay in its memory budget.
  std::function<void()> on_shrink;

 private:
  uint64_t categories_read() const;
  void learn(bool at_end);
  void play_until(uint64_t clock, bool at_end);
  bool move_window(uint64_t until, bool at_end);
  void note_sighting(Token token, uint64_t clock);
  void count_until(size_t end);
  void play(size_t waiting);

  MutableModel& model_;
  Records& records_;
  Stream& stream_;
  Composer composer_;
  Ballot ballot_;
  Tuner tuner_;
  alignas(64) size_t counted_ = 0;  // of the text in view; the side thread's while it has jobs
  SideThread side_;
};

}  // namespace catena
