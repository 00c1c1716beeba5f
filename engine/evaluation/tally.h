#pragma once

#include <cstdint>

#include "engine/model/history.h"

namespace catena {

// Sums over the episodes of an evaluation, and the measures that follow from them.
struct Tally {
  uint64_t episodes = 0;
  uint64_t characters = 0;
  uint64_t correct = 0;           // episodes whose top prediction was the target
  uint64_t matched = 0;           // their characters
  uint64_t correct_in_top = 0;    // episodes whose target was among the top k
  uint64_t matched_in_top = 0;    // their characters
  uint64_t matched_in_part = 0;   // characters of the target that the top prediction began with
  double training_frequency = 0;  // of the targets
  // These stay 0 without byte counts.
  uint64_t bytes = 0;
  double bits = 0;
  uint64_t keys = 0;  // to type it all
  uint64_t keys_saved = 0;

  double matching() const { return ratio(matched, episodes); }
  double coverage() const { return ratio(matched, characters); }
  double accuracy() const { return ratio(correct, episodes); }
  double mean_length() const { return ratio(characters, episodes); }
  double mean_frequency() const { return ratio(training_frequency, episodes); }
  double top_accuracy() const { return ratio(correct_in_top, episodes); }
  double top_matching() const { return ratio(matched_in_top, episodes); }
  double partial_matching() const { return ratio(matched_in_part, episodes); }
  double bits_per_byte() const { return ratio(bits, bytes); }
  double keystrokes_saved() const { return ratio(keys_saved, keys); }
  Performance performance() const { return {matching(), mean_length(), mean_frequency()}; }

  Tally& operator+=(const Tally& other) {
    episodes += other.episodes;
    characters += other.characters;
    correct += other.correct;
    matched += other.matched;
    correct_in_top += other.correct_in_top;
    matched_in_top += other.matched_in_top;
    matched_in_part += other.matched_in_part;
    training_frequency += other.training_frequency;
    bytes += other.bytes;
    bits += other.bits;
    keys += other.keys;
    keys_saved += other.keys_saved;
    return *this;
  }

 private:
  static double ratio(double sum, double count) { return count == 0 ? 0 : sum / count; }
};

}  // namespace catena
