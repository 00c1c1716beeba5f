#pragma once

#include <cstdint>

#include "store/files/system.h"

namespace catena {

// Lies beside LMDB's file, and names its latest commit: LMDB itself would fall back on the one
// before without a word, or crash, if its file were damaged or cut short. A seal is never synced,
// so a power cut may leave it old or torn; it is never ahead.
struct Seal {
  uint64_t transaction = 0;
  uint64_t file_size = 0;

  // All zeros if the file is not open, or the seal is torn.
  static Seal read(const File& file);
  void write(File& file) const;
};

}  // namespace catena
