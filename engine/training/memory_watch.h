#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/checkpoints/store.h"
#include "store/files/mapping.h"

namespace catena {

// What the kernel could still give this process, within its control groups. `root` is for tests.
uint64_t spare_memory(const std::string& root = "");

// Finds out ahead of time that the machine is running short, while the model is still whole and
// there is memory enough to save it.
class MemoryWatch {
 public:
  MemoryWatch(Store& store, uint64_t budget) : store_(store), budget_(budget) {}

  // Call it when `text_bytes` more have been learned. It gets room for the next piece of text. Once
  // it has failed, only a checkpoint may follow.
  bool make_room_after(uint64_t text_bytes);

 private:
  Store& store_;
  uint64_t budget_;
  uint64_t unchecked_bytes_ = 0;
  uint64_t calls_ = 0;
  std::optional<Pages> set_aside_{std::in_place};  // address space for that checkpoint
};

}  // namespace catena
