#pragma once

#include <string>
#include <string_view>

#include "store/checkpoints/contents.h"
#include "store/files/directory.h"

namespace catena {

// Makes checkpoints. Committed bytes are never changed: a checkpoint appends to the journal or
// writes a new generation of arenas, syncs, and only then commits its manifest.
class Writer {
 public:
  explicit Writer(const std::string& model) : model_(model), lock_(model) {}

  // The latest checkpoint, or an empty one, with the leavings of any crash cleared away.
  std::unique_ptr<Contents> open();
  void checkpoint(Contents& contents, std::string_view state, bool afresh);

 private:
  // Returns false, having done nothing, if the journal would outgrow its cap.
  bool extend_journal(Contents& contents);
  void write_arenas(Contents& contents);
  void commit(Contents& contents, std::string_view state, bool afresh);
  void sweep(const Contents& contents);

  std::string model_;
  DirectoryLock lock_;
  bool failed_ = false;
};

}  // namespace catena
