#pragma once

#include <cstdint>

#include "store/files/system.h"

namespace catena {

// Describes LMDB's latest commit, in a small file beside LMDB's own. Without it, damage to the
// latest header would silently bring back the commit before.
//
// It is written after each commit and not synced, so after a power cut it may be out of date or
// torn. It is never ahead of LMDB's file.
struct CommitRecord {
  uint64_t number = 0;
  uint64_t file_size = 0;
  uint64_t digest = 0;  // see LmdbCommit::allocation_digest

  // All zeros if the file is not open, or is torn.
  static CommitRecord read(const File& file);
  void write(File& file) const;
};

}  // namespace catena
