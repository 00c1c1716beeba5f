#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <random>
#include <string>
#include <string_view>

#include "tests/support/scratch.h"

// Ways to hurt a command that works in the folder "disk" of a scratch directory.
namespace catena::test {

// `make soak` asks for the full numbers.
uint64_t quick_or_full(uint64_t quick, uint64_t full);

// Runs the command with its 1st, then its 2nd, ... call that changes the disk or maps memory
// failing; then likewise with allocations. Quick runs take a sample. Each run starts from
// the disk as it is now, and is followed by `check`. Returns the number of failures made.
uint64_t fail_each_call(const Scratch& scratch, std::string_view command,
                        const std::function<void(const Outcome&)>& check);

// Runs the command, which must be one process, stopping it before its 1st, then its 2nd, ... such
// call while `meanwhile` runs; its id is in the file "process". Each run is followed by `check`.
// Returns the number of stops made.
uint64_t stop_at_each_call(const Scratch& scratch, std::string_view command,
                           const std::function<void()>& meanwhile,
                           const std::function<void(const Outcome&)>& check);

struct PowerCut {
  uint64_t outputs;  // how many times the command had written to standard output
  bool finished;
};

// Runs the command once. Then, for each moment of that run, makes the disk what a power cut could
// have left and calls `check`: unsynced writes and directory changes are dropped, reordered and
// torn at sectors. Returns the number of cuts made.
uint64_t cut_power_everywhere(const Scratch& scratch, std::string_view command,
                              const std::function<void(const PowerCut&)>& check);

// Truncates, alters, removes or mismatches one file of the model, and returns its path within it.
// `other` is a model to take wrong files from. The file is `name`, if that is given.
std::string damage(const std::filesystem::path& model, const std::filesystem::path& other,
                   std::mt19937_64& random, std::string name = "");

// Replaces `to` by a copy of `from`.
void copy_tree(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace catena::test
