#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "engine/input/files.h"

namespace catena {

enum class Compression { gzip, zstd, xz, bzip2 };  // xz stands for .lzma and lzip too

// What `file` decompresses to. It may hold several streams, as `cat` joins them, and zeros after
// them. Reading throws at any damage that a stream's checksums show. `file` must outlive the
// result.
std::unique_ptr<ByteStream> decompress(const InputFile& file, Compression compression);

[[noreturn]] void fail_damaged(std::string_view file, std::string_view format, uint64_t offset,
                               std::string_view cause);

}  // namespace catena
