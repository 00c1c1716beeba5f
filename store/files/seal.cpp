#include "store/files/seal.h"

#include "store/files/format.h"

namespace catena {
namespace {

struct StoredSeal {
  Seal seal;
  uint64_t check = 0;
};
static_assert(sizeof(StoredSeal) == 24);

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

}  // namespace catena
