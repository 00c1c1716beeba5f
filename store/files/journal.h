#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/files/mapping.h"
#include "store/files/system.h"

namespace catena {

// The blocks that differ from the arena files, each as the 64-byte lines that differ. The file
// only grows. Its index is a few sorted runs that are searched in place, so opening reads none.
class Journal {
 public:
  struct Run {
    uint64_t offset;
    uint64_t count;
    uint64_t digest;
  };

  struct Entry {
    uint64_t key;       // region << 48 | block
    uint64_t place;     // offset of the lines << 16 | a bit for each line present
    uint64_t checksum;  // of the whole block, with the lines in place
    uint64_t check;     // of the fields above, and of the entry's position
  };

  Journal() = default;
  // With no runs there is no file yet.
  Journal(std::string path, uint64_t generation, std::vector<Run> runs, File::Mode mode);

  const std::string& path() const { return path_; }
  const std::vector<Run>& runs() const { return runs_; }
  uint64_t length() const;

  std::optional<Entry> find(uint64_t region, uint64_t block) const;
  // Turns the arena's block into the entry's.
  void apply(const Entry& entry, std::byte* bytes) const;

  // Blocks come in order of region and number. They are found only after finish().
  void add(uint64_t region, uint64_t block, const std::byte* bytes, const std::byte* in_arena);
  // Writes the index of what was added, and syncs.
  void finish();
  // Drops whatever a checkpoint that never became real has appended.
  void trim();

 private:
  Entry checked_entry(size_t run, uint64_t index) const;
  void merge_last_run();
  void flush();

  std::string path_;
  uint64_t generation_ = 0;
  File file_;
  std::vector<Run> runs_;
  std::vector<FileView> views_;

  uint64_t end_ = 0;  // where `lines_` will go
  std::vector<std::byte> lines_;
  std::vector<Entry> added_;
};

}  // namespace catena
