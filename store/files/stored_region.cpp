#include "store/files/stored_region.h"

#include <algorithm>
#include <format>

#include "store/error.h"

namespace catena {

StoredRegion::StoredRegion(std::string name, uint64_t number, uint64_t size, ArenaFile arena,
                           Journal& journal)
    : name_(std::move(name)),
      number_(number),
      arena_(std::move(arena)),
      journal_(journal),
      region_(this, size, &arena_.file(), std::min(arena_.blocks(), blocks_in(size))) {}

bool StoredRegion::matches(uint64_t block, const std::byte* bytes,
                           const std::optional<Journal::Entry>& entry) const {
  const uint64_t found = block_checksum(block, bytes);
  if (entry) return found == entry->checksum;
  return block < arena_.blocks() && found == arena_.checksum_of(block);
}

void StoredRegion::load(uint64_t block, std::byte* bytes) const {
  const std::optional<Journal::Entry> entry = journal_.find(number_, block);
  if (entry) journal_.apply(*entry, bytes);
  if (matches(block, bytes, entry)) return;

  std::array<std::byte, kBlockSize> in_arena;
  arena_.read(block, in_arena.data());
  const bool blame_arena = block < arena_.blocks() && !matches(block, in_arena.data(), {});
  throw_damaged(blame_arena ? arena_.file().path() : journal_.path(),
                std::format("block {} of the {} fails its checksum", block, name_));
}

bool StoredRegion::is_unchanged(uint64_t block, const std::byte* bytes) const {
  return matches(block, bytes, journal_.find(number_, block));
}

void StoredRegion::throw_outside(uint64_t offset) const {
  throw_damaged(arena_.file().is_open() ? arena_.file().path() : name_,
                std::format("a record points to byte {} of the {}, which end at {}", offset, name_,
                            region_.size()));
}

void StoredRegion::add_to_journal(const std::vector<uint64_t>& blocks) {
  std::array<std::byte, kBlockSize> in_arena;
  for (const uint64_t block : blocks) {
    arena_.read(block, in_arena.data());
    journal_.add(number_, block, region_.base_ + block * kBlockSize, in_arena.data());
  }
}

ArenaFile StoredRegion::write_arena(const std::string& path) const {
  return ArenaFile::write(path, region_.range(0, region_.size()), blocks_in(region_.size()));
}

void StoredRegion::adopt(ArenaFile arena) {
  arena_ = std::move(arena);
  region_.remap(arena_.file());
}

}  // namespace catena
