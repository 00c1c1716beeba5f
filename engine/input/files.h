#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "engine/input/byte_stream.h"
#include "engine/input/shards.h"
#include "engine/input/text_input.h"

namespace catena {

class Remarks;

// One file or archive member, decompressed but not decoded.
struct InputFile {
  std::string name;  // a member's is "news.tar.gz/1987/june.txt"
  bool found;        // in a directory or an archive, and not named by the user
  ByteStream& bytes;
  int descriptor = -1;  // if `bytes` are a regular file's, as they lie on disk
  Origin origin{};
  Portion portion{};
};

// A file as it lies on disk.
struct StoredFile {
  std::string path;
  bool found;
  std::optional<uint64_t> size;  // a pipe has none
};

using InputVisitor = std::function<void(const InputFile&)>;
using InputTick = std::function<void(const InputProgress&)>;

// Visits the inputs in the order given, a directory's files in the byte order of their paths, and
// an archive's members as stored. What `visit` leaves unread is passed over, and so are the
// files of which `shard` has no portion. `remarks`, if any, counts hidden files and links.
void for_each_file(std::span<const std::string> inputs, const InputTick& tick,
                   const InputVisitor& visit, Shard shard = {}, Remarks* remarks = nullptr);

// Visits the inputs' files in the same order, and opens none of them. Throws unless each can be
// read. Holds only the names in the directories that lead to the file.
void walk_files(std::span<const std::string> inputs,
                const std::function<void(const StoredFile&)>& visit, Remarks* remarks = nullptr);

// All that walk_files() visits.
std::deque<StoredFile> list_files(std::span<const std::string> inputs);

// Whether an input can be read only once.
bool is_pipe(const std::string& input);

// The inputs as a message names them: "a.txt and 2 more".
std::string name_inputs(std::span<const std::string> inputs);

}  // namespace catena
