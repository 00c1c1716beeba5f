#pragma once

#include <string>
#include <vector>

#include "engine/input/formats.h"
#include "engine/input/json_scanner.h"

namespace catena {

// Where the records and the wanted fields of a JSON file are. A path is keys joined by dots, and
// passes through arrays.
struct JsonLayout {
  // The array whose objects are the records, as "data" in {"data": [...]}. Empty if the outermost
  // objects are.
  std::string records;
  // From a record to each wanted field, spelled as in the file.
  std::vector<std::string> paths;
  // The keys that the first value has, for a message.
  std::string keys;
};

// Judges by the first object of the file, or by its start if it is large. Releases nothing.
JsonLayout find_json_layout(const RecordFile& file, JsonScanner& scanner);

}  // namespace catena
