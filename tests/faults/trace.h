#pragma once

#include <cstdint>

namespace catena::test {

// One change to the disk, as the interposer records it. `size` bytes of data or name follow.
struct TraceEvent {
  enum Kind : uint64_t {
    kWrite,        // `node` at `number`
    kSyncedWrite,  // the same, through a descriptor with O_DSYNC
    kTruncate,     // `node` to `number`
    kSync,         // `node`, a file or a directory
    kMakeFile,     // inode `number` under a name in directory `node`
    kMakeDirectory,
    kRemove,  // a name in directory `node`
    kRename,  // a name in directory `node`, a NUL, and a name in directory `number`
    kOutput,  // the program wrote to its standard output
  };

  Kind kind;
  uint64_t node;
  uint64_t number;
  uint64_t size;
};

}  // namespace catena::test
