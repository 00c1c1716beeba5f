#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace catena {

// One of `count` parts of an input's files, of about equal size. Each byte of text is in one.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;
  // Reads instead, whole, the files that begin in this shard.
  bool whole_files = false;
  // If set, it is asked before each file or archive member whether to read it. Their numbers rise
  // in the order of reading, and are the same in every shard.
  std::function<bool(uint64_t file)> admits{};
};

// How inputs become text. The same for every tool.
struct InputOptions {
  bool bytes = false;  // take the input untouched
  std::string encoding{};
  std::vector<std::string> fields{};  // that hold a record's text; without any, a file is one text
  std::string date_field{};
  std::string months{};
  std::string skip_months{};
  std::string date_format{};           // a strptime(3) pattern
  std::vector<std::string> columns{};  // the names for a table that has no header
  bool skip_bad = false;               // count malformed records and go on
  // Set by training, which reads a file again when it has grown. A record that an uncompressed
  // file ends in the middle of is then left out with a remark, and is no error.
  bool leave_unfinished = false;
  // With fields, JSON is read line by line, and a line that has none of them is a text itself.
  bool is_log = false;
  Shard shard{};
  // Told what the user should know though the reading goes on. May be empty. Each reading of an
  // input makes its remarks again.
  std::function<void(const std::string&)> remark{};
};

// Which file or archive member of a reading. Pipes and their members are numbered apart, so the
// other numbers hold in a second reading without them.
struct Origin {
  bool piped = false;
  uint64_t number = 0;
  auto operator<=>(const Origin&) const = default;  // NOLINT(modernize-use-nullptr)
};

// One file, archive member or record. Context never crosses documents.
struct Document {
  std::string file;   // as the user would name it; "standard input" for that
  std::string month;  // "1987-06", or empty when unknown
  Origin origin{};
  uint64_t line = 0;  // of the file, where the record begins; 0 for a whole file
};

// How far the reading has come, in bytes as stored. A pipe has no total.
struct InputProgress {
  uint64_t done = 0;
  std::optional<uint64_t> total;
};

// Receives documents piece by piece. To stop the reading, throw.
//
// When the reading fails, each document that got its end_document() was whole. A record is passed
// on whole or not at all. Only a file that is one document can be left open, with its start given.
class TextSink {
 public:
  virtual ~TextSink() = default;
  virtual void begin_document(const Document& /*document*/) {}
  // At most 1 MiB, passed on as soon as it has arrived. A piece may end inside a character.
  virtual void text(std::string_view piece) = 0;
  virtual void end_document() {}
  // Called after each read, and five times a second while a pipe is silent.
  virtual void tick(const InputProgress& /*progress*/) {}
};

// Throws if an input is missing or the options are wrong. Reads nothing from a pipe.
void check_inputs(std::span<const std::string> inputs, const InputOptions& options);

// Streams the inputs to `sink` in constant memory. No input, or "-", is standard input.
void read_text(std::span<const std::string> inputs, const InputOptions& options, TextSink& sink);

}  // namespace catena
