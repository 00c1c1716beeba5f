#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "store/files/mapping.h"

namespace catena {

// Remembers a byte's probability by the contexts of up to three bytes. Those are most of the
// tables, and text keeps to few of their n-grams. Only for records that never change. Any number of
// threads may share it.
class ShortContextCache {
 public:
  static constexpr uint32_t kLength = 3;
  static constexpr uint32_t kTables = kLength + 1;

  // The three bytes of context, then the byte.
  using Key = uint32_t;
  static Key key_of(uint64_t context, uint8_t byte) {
    return static_cast<Key>(context << 8 | byte);
  }

  // 0 if it is not known.
  float find(Key key) const {
    const uint64_t held = slot_of(key).load(std::memory_order_relaxed);
    return std::bit_cast<float>(static_cast<uint32_t>(held) &
                                -static_cast<uint32_t>(held >> 32 == key));
  }
  void put(Key key, float probability) const {
    slot_of(key).store(uint64_t{key} << 32 | std::bit_cast<uint32_t>(probability),
                       std::memory_order_relaxed);
  }

 private:
  static constexpr int kBits = 16;

  std::atomic_ref<uint64_t> slot_of(Key key) const {
    return std::atomic_ref(
        reinterpret_cast<uint64_t*>(slots_.data())[key * 0x9e3779b1 >> (32 - kBits)]);
  }

  Pages slots_{sizeof(uint64_t) << kBits};
};

}  // namespace catena
