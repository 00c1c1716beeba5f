#pragma once

#include <string>
#include <vector>

#include "engine/input/formats.h"
#include "engine/input/table_rows.h"

namespace catena {

// Moves `rows` to the header, past any title and comments, and sets its separator. With
// InputOptions::columns it moves to the first row. Returns the lines passed over.
std::vector<std::string> seek_header(const RecordFile& file, TableRows& rows);

}  // namespace catena
