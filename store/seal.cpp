#include "store/seal.h"

#include <array>
#include <bit>

#include "store/format.h"

namespace catena {
namespace {

struct StoredSeal {
  Seal seal;
  uint64_t check = 0;
};
static_assert(sizeof(StoredSeal) == 24);

// The start of each of LMDB's first two pages: MDB_page and MDB_meta, in its data version 1.
struct LmdbHeader {
  std::array<std::byte, 40> lead;
  uint32_t page_size;
  std::array<std::byte, 92> tables;
  uint64_t last_page;
  uint64_t transaction;
};
static_assert(sizeof(LmdbHeader) == 152);

// Pages that a commit takes and frees again count as its own, but are never written.
constexpr uint64_t kMostUnwritten = uint64_t{1} << 30;
// Readers post a commit's number as an offset in the file.
constexpr uint64_t kMostCommits = uint64_t{1} << 62;

}  // namespace

Seal Seal::read(const File& file) {
  StoredSeal stored;
  if (file.is_open() && file.size() >= sizeof stored) file.read(0, &stored, sizeof stored);
  return stored.check == checksum(&stored.seal, sizeof(Seal)) ? stored.seal : Seal{};
}

void Seal::write(File& file) const {
  const StoredSeal stored{*this, checksum(this, sizeof(Seal))};
  file.write(0, &stored, sizeof stored);
}

void check_lmdb_header(const File& data, const Seal& seal) {
  if (data.size() < seal.file_size) throw_damaged(data.path(), "it is cut short");
  LmdbHeader first{}, second{};
  data.read(0, &first, sizeof first);
  if (!std::has_single_bit(first.page_size)) throw_damaged(data.path(), "its header is not valid");
  data.read(first.page_size, &second, sizeof second);

  const LmdbHeader& latest = second.transaction > first.transaction ? second : first;
  if (latest.page_size != first.page_size || latest.transaction > kMostCommits ||
      latest.last_page > (data.size() + kMostUnwritten) / first.page_size) {
    throw_damaged(data.path(), "its header is not valid");
  }
}

}  // namespace catena
