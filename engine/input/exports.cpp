#include "engine/input/exports.h"

#include <cstdint>
#include <string>

namespace catena {

bool is_export(ByteStream& bytes) {
  // A Cap'n Proto message begins with its number of segments less one, in four bytes. The header
  // has few segments, and the magic is its first field.
  constexpr uint8_t kMostSegments = 8;
  constexpr size_t kMagicWithin = 256;
  if (bytes.peek().empty() || static_cast<uint8_t>(bytes.peek()[0]) >= kMostSegments) return false;
  if (!bytes.starts_with(std::string{bytes.peek()[0], 0, 0, 0})) return false;
  while (bytes.peek().size() < kMagicWithin && bytes.extend()) continue;
  return bytes.peek().substr(0, kMagicWithin).contains(kExportMagic);
}

}  // namespace catena
