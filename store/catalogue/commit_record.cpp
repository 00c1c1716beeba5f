#include "store/catalogue/commit_record.h"

#include <algorithm>

#include "store/files/format.h"

namespace catena {
namespace {

struct Stored {
  uint64_t number = 0;
  uint64_t file_size = 0;
  uint64_t check = 0;
  uint64_t digest = 0;  // absent in format 1; a wrong one only costs a check of every page

  uint64_t right_check() const { return checksum(this, offsetof(Stored, check)); }
};
static_assert(sizeof(Stored) == 32);

}  // namespace

CommitRecord CommitRecord::read(const File& file) {
  Stored stored;
  if (file.is_open()) file.read(0, &stored, std::min<uint64_t>(file.size(), sizeof stored));
  if (stored.check != stored.right_check()) return {};
  return {stored.number, stored.file_size, stored.digest};
}

void CommitRecord::write(File& file) const {
  Stored stored{number, file_size, 0, digest};
  stored.check = stored.right_check();
  file.write(0, &stored, sizeof stored);
}

}  // namespace catena
