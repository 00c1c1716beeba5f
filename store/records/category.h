#pragma once

#include <cstddef>
#include <cstdint>

namespace catena {

enum class CategoryId : uint32_t {};
// Record 0 is no category. It has no edges, so it can stand for a missing neighbour.
constexpr CategoryId kNoCategory{0};

constexpr size_t kMaxCategoryBytes = 1024;

// Times are readings of the global clock, which counts episodes. 48 bits hold 280 TB of text.
struct Category {
  // The bytes themselves if there are at most 8, else their block.
  uint64_t text;
  uint64_t created : 48;
  uint64_t bytes : 16;  // 0 in record 0, and in the gaps that format 1 left between ids
  uint64_t last_seen : 48;
  uint64_t characters : 16;
  uint64_t frequency : 48;  // how often it was the target
  uint64_t split : 16;      // bytes in the first of its two parts; 0 in a primitive
  uint64_t recent;          // its frequency in the recycling period that last_seen falls in

  bool is_free() const { return bytes == 0; }
  bool is_primitive() const { return split == 0; }
  uint64_t frequency_since(uint64_t period_start) const {
    return last_seen >= period_start ? recent : 0;
  }
};
static_assert(sizeof(Category) == 40);

}  // namespace catena
