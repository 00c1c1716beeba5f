#pragma once

#include <string>
#include <vector>

#include "store/files/arena_file.h"
#include "store/files/journal.h"
#include "store/files/region.h"

namespace catena {

// A region, and what the last checkpoint holds of it: an arena with the journal laid over it.
class StoredRegion final : private BlockSource {
 public:
  // `number` is the region's place in the manifest. The journal must outlive this object.
  StoredRegion(std::string name, uint64_t number, uint64_t size, ArenaFile arena, Journal& journal);

  const std::string& name() const { return name_; }
  const ArenaFile& arena() const { return arena_; }
  Region& region() { return region_; }

  std::vector<uint64_t> changed_blocks() const { return region_.changed_blocks(); }
  void add_to_journal(const std::vector<uint64_t>& blocks);
  ArenaFile write_arena(const std::string& path) const;

  // After the commit.
  void mark_saved() { region_.mark_saved(); }
  void adopt(ArenaFile arena);

 private:
  void load(uint64_t block, std::byte* bytes) const override;
  bool is_unchanged(uint64_t block, const std::byte* bytes) const override;
  [[noreturn]] void throw_outside(uint64_t offset) const override;
  bool matches(uint64_t block, const std::byte* bytes,
               const std::optional<Journal::Entry>& entry) const;

  std::string name_;
  uint64_t number_;
  ArenaFile arena_;
  Journal& journal_;
  Region region_;
};

}  // namespace catena
