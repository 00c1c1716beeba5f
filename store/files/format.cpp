#include "store/files/format.h"

#include <xxhash.h>

#include <format>

#include "store/error.h"
#include "store/files/system.h"

namespace catena {

uint64_t checksum(const void* data, size_t size, uint64_t seed) {
  return XXH3_64bits_withSeed(data, size, seed);
}

void throw_damaged(std::string_view file, std::string_view what) {
  throw Error("{}: damaged: {}; restore the model from a copy or an export", file, what);
}

void check_format_version(std::string_view file, uint64_t version) {
  if (version > kFormatVersion) {
    throw Error("{}: is in format {}, and this Catena reads format {}; install a newer Catena",
                file, version, kFormatVersion);
  }
  if (version == 0) throw_damaged(file, "it names no format");
}

void FileHeader::write(File& file, const Magic& magic, uint64_t identity) {
  const FileHeader header{magic, kFormatVersion, identity};
  file.write(0, &header, sizeof header);
}

void FileHeader::check(const File& file, const Magic& magic, uint64_t identity, uint64_t length) {
  FileHeader header{};
  file.read(0, &header, sizeof header);
  if (header.magic != magic) throw_damaged(file.path(), "its header is wrong");
  check_format_version(file.path(), header.version);
  if (header.identity != identity) {
    throw_damaged(file.path(), "it belongs to another model or checkpoint");
  }
  if (const uint64_t size = file.size(); size < length) {
    throw_damaged(file.path(), std::format("it has {} bytes of {}", size, length));
  }
}

}  // namespace catena
