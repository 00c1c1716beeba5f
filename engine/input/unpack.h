#pragma once

#include <string>
#include <string_view>

#include "engine/input/files.h"

namespace catena {

// Compression and archives inside one another: a .tar.gz of .zip files is three deep.
inline constexpr int kMaxPackingDepth = 8;

// Visits what `file` holds: itself, its decompressed bytes, or each of its members. The packing
// is known by its signature, so pipes need no name.
void unpack(const InputFile& file, const InputVisitor& visit);

// The extension in lower case, less any of compression: ".csv" for "News.CSV.gz".
std::string content_extension(std::string_view name);

}  // namespace catena
