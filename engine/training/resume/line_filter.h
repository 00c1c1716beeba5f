#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/input/text_input.h"
#include "engine/training/resume/line_matcher.h"

namespace catena {

// Holds text back until it has a block of lines, finds those that were learned before, and passes
// the text on in pieces that are each known or new as a whole. The pieces depend on the file alone,
// not on how it arrived.
//
// A line that is much longer than usual counts as several, cut where its content says. A document
// ends a line.
class LineFilter : public TextSink {
 public:
  static constexpr size_t kLargestPiece = 32 << 10;

  struct Options {
    uint32_t pass = 1;  // each pass has hashes of its own
    uint64_t long_match = 0;
    // If set, text from a pipe is passed on at once and as new, and its lines are appended here.
    LineHashes* piped_lines = nullptr;
    uint64_t most_lines = 0;  // nothing is appended to LineHashes that have so many
  };

  LineFilter(const LineHashes& old, const Options& options, TextSink& next);

  void begin_document(const Document& document) override;
  void text(std::string_view piece) override;
  void end_document() override;
  void tick(const InputProgress& progress) override;

  // Must be called after the last document.
  void finish() { pass_on(true); }
  // Call it instead if the reading failed. It passes on the documents that were read whole, unless
  // the failure came from the next sink.
  void salvage();

  // While the next sink takes a piece: whether it is known, and a way to remember its lines.
  bool piece_is_known() const { return !piece_.empty() && piece_.front().known; }
  void append_piece_to(LineHashes& hashes) const;

 private:
  // A document begins or ends before this line.
  struct Boundary {
    size_t line;
    bool begins;
    Document document{};
  };

  void cut_lines(bool ends_document);
  void pass_on(bool ends_file);
  void pass_on_lines(size_t first, size_t end, size_t& offset);

  Options options_;
  LineMatcher matcher_;
  TextSink& next_;
  bool in_next_ = false;  // stays set if the next sink throws
  Origin file_;
  bool is_direct_ = false;  // the present file is passed on at once

  std::string text_;
  size_t cut_ = 0;           // of the text, into lines
  std::vector<Line> lines_;  // the first `context_` have been passed on already
  size_t context_ = 0;
  std::vector<Boundary> boundaries_;
  std::span<const Line> piece_;
};

}  // namespace catena
