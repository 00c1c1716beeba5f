#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/scratch.h"

// Text to train on, and ways to compare the models that come of it.
namespace catena::test {

// Lines of made-up words, some common and most rare. Every seed draws on the same words.
std::string babble(uint64_t seed, size_t bytes);
std::string noise(size_t bytes);

// A model with a journal, a catalogue value and "hunter2" in it. Leaves first.txt and more.txt.
void train_small(const Scratch& scratch, const std::string& model, uint64_t seed,
                 std::string_view preset = "default");

std::string export_of(const std::filesystem::path& model);
// The messages of the model's export, without the trailer.
std::vector<std::string> items_of(const Scratch& scratch, std::string_view model);
// Of all that the model has learned. Its logs and line hashes, which tell of runs, are left out.
uint64_t learned_digest(const Scratch& scratch, std::string_view model);

}  // namespace catena::test
