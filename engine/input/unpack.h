#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/input/files.h"

namespace catena {

// Compression and archives inside one another: a .tar.gz of .zip files is three deep.
inline constexpr int kMaxPackingDepth = 8;

struct UnpackHandlers {
  InputVisitor visit;
  std::function<void(uint64_t)> on_read = [](uint64_t) {};  // as for Archive
  Remarks* remarks = nullptr;                               // counts hidden members and links
};

// Visits what `file` holds: itself, its decompressed bytes, or each of its members. The packing
// is known by its signature, so pipes need no name.
void unpack(const InputFile& file, const UnpackHandlers& handlers);

// The extension in lower case, less any of compression: ".csv" for "News.CSV.gz".
std::string content_extension(std::string_view name);

// Whether a part of `path` is one that systems and tools add: ".git", "._a.txt", "__MACOSX".
bool is_hidden(std::string_view path);

// Why a file of a directory or an archive is passed over.
inline constexpr std::string_view kHidden = "hidden";
inline constexpr std::string_view kNoRegularFile = "a link or no regular file";

}  // namespace catena
