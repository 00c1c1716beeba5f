#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/input/text_input.h"

// Divides one input among many readers, which need not talk to each other.
namespace catena {

// A shard's part of one file. Each block of the file's text is hashed to a number in [0, size), and
// the shard reads those that fall in [begin, end).
struct Portion {
  uint64_t begin = 0;
  uint64_t end = 1;
  uint64_t size = 1;
  uint64_t member = 0;  // of an archive; it seeds the hash

  bool is_empty() const { return begin == end; }
  bool is_whole() const { return end - begin == size; }
};

// Lays files of these sizes end to end, shuffled, and cuts the row into equal lengths. So at most
// two of a shard's files are shared with others.
std::vector<Portion> portions_of(std::span<const uint64_t> sizes, Shard shard);

// Passes on a portion's blocks. A block is 16 to 64 KB, and ends with a document or a line if it
// can. Blocks that follow each other stay one document.
class PortionFilter : public TextSink {
 public:
  explicit PortionFilter(TextSink& next) : next_(next) {}

  void begin_file(const Portion& portion);
  void begin_document(const Document& document) override { document_ = document; }
  void text(std::string_view piece) override;
  void end_document() override;

 private:
  void next_block();
  void close();

  TextSink& next_;
  Portion portion_;
  Document document_;
  uint64_t hash_ = 0;
  size_t block_bytes_ = 0;
  bool is_ours_ = false;
  bool is_open_ = false;  // next_ is in a document
};

}  // namespace catena
