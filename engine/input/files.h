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

// One file or archive member, decompressed but not decoded.
struct InputFile {
  std::string name;  // a member's is "news.tar.gz/1987/june.txt"
  bool found;        // in a directory or an archive, and not named by the user
  ByteStream& bytes;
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
// files of which `shard` has no portion.
void for_each_file(std::span<const std::string> inputs, const InputTick& tick,
                   const InputVisitor& visit, Shard shard = {});

// In the order of reading. Throws unless every input can be read. Opens none of them.
std::deque<StoredFile> list_files(std::span<const std::string> inputs);

// Whether an input can be read only once.
bool is_pipe(const std::string& input);

// The inputs as a message names them: "a.txt and 2 more".
std::string name_inputs(std::span<const std::string> inputs);

// Whether a part of `path` is one that systems and tools add: ".git", "._a.txt", "__MACOSX".
bool is_hidden(std::string_view path);

}  // namespace catena
