#pragma once

#include <string_view>

#include "engine/input/byte_stream.h"

namespace catena {

// Stands in the header of what catexport writes; see schema/export.capnp.
inline constexpr std::string_view kExportMagic = "Catena export";

// Whether `bytes`, once decompressed, are a model's export. Takes nothing from the stream, and on
// text waits for one byte at most.
bool is_export(ByteStream& bytes);

}  // namespace catena
