#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstdint>

namespace catena {

// Looks for one byte among sixteen. Every x86-64 has SSE2, so this needs no dispatch and can be
// inlined anywhere.
class ByteProbe {
 public:
  ByteProbe() = default;

#ifdef __SSE2__
  explicit ByteProbe(uint8_t byte) : wanted_(_mm_set1_epi8(static_cast<char>(byte))) {}

  // A bit for each of the sixteen bytes that is the one wanted.
  uint32_t hits(const uint8_t* bytes) const {
    return _mm_movemask_epi8(
        _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)), wanted_));
  }

 private:
  __m128i wanted_;
#else
  explicit ByteProbe(uint8_t byte) : wanted_(byte) {}

  uint32_t hits(const uint8_t* bytes) const {
    uint32_t bits = 0;
    for (int i = 0; i < 16; ++i) bits |= (bytes[i] == wanted_ ? 1U : 0U) << i;
    return bits;
  }

 private:
  uint8_t wanted_;
#endif
};

}  // namespace catena
