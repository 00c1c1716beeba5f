#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "store/checkpoints/store.h"

namespace catena::test {

// Seeded edits, made alike to a store and to the plain strings that are its oracle.
class Workload {
 public:
  explicit Workload(uint64_t seed, uint64_t largest_region = 300 << 10)
      : random_(seed), largest_region_(largest_region) {}

  // The changes of one checkpoint. With no store, only the oracle moves on.
  void step(Store* store);
  // Opens the model, and makes that many steps and checkpoints.
  void run(const std::filesystem::path& model, int steps);

  std::string state() const { return std::to_string(log_.size()); }
  // What digest_of gives for the checkpoint after the last step.
  uint64_t digest() const;

 private:
  void edit(Store* store, const std::string& name);

  std::mt19937_64 random_;
  uint64_t largest_region_;
  std::map<std::string, std::string> regions_;
  std::vector<std::string> log_;
};

// Of every region, the state and the logs.
uint64_t digest_of(const Snapshot& snapshot);

}  // namespace catena::test
