#include "engine/upkeep/exchange/contexts_reader.h"

#include <utility>

#include "store/catalogue/message.h"

namespace catena {
namespace {

void require(bool holds) {
  if (!holds) throw CorruptData("its counts have the wrong shape");
}

}  // namespace

void ContextsReader::take(schema::ExportItem::Contexts::Reader item) {
  uint32_t table = item.getStartLines() ? counts_.line_start_table() : 0;
  while (table < counts_.tables() && counts_.length_of(table) != item.getLength()) ++table;
  require(table < counts_.tables());
  if (taken_ == promised_) {
    table_ = table;
    promised_ = item.getAll();
    taken_ = 0;
  }
  const std::string_view more = as_view(item.getMoreSuccessors()), bytes = as_view(item.getBytes());
  const auto numbers = item.getCounts();
  size_t successors = more.size();
  for (const uint8_t extra : more) successors += extra;
  require(table == table_ && (taken_ += more.size()) <= promised_ && bytes.size() == successors &&
          numbers.size() == successors && item.getTexts().size() == more.size() * item.getLength());

  texts_ += as_view(item.getTexts());
  more_successors_ += more;
  for (size_t i = 0; i < successors; ++i)
    successors_.push_back({static_cast<uint8_t>(bytes[i]), numbers[i]});
  // A table must have its full size before it is filled. A false promise must not claim memory, so
  // that waits until a fair share has come.
  if (taken_ >= promised_ / 16) add_waiting();
}

void ContextsReader::add_waiting() {
  counts_.reserve(table_, promised_);
  const uint32_t length = counts_.length_of(table_);
  std::string_view texts = texts_;
  std::span<const Successor> rest = successors_;
  for (const uint8_t extra : more_successors_) {
    const auto own = rest.first(extra + 1);
    for (int before = -1; const auto& [byte, count] : own)
      require(count > 0 && std::exchange(before, byte) < byte);
    counts_.raise(table_, context_of(texts.substr(0, length)), own);
    texts.remove_prefix(length);
    rest = rest.subspan(own.size());
  }
  texts_ = more_successors_ = "";
  successors_.clear();
}

void ContextsReader::finish() const {
  if (taken_ != promised_) throw CorruptData("some of its counts are missing");
}

}  // namespace catena
