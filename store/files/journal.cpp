#include "store/files/journal.h"

#include <algorithm>
#include <cstring>

#include "store/files/arena_file.h"

namespace catena {
namespace {

constexpr FileHeader::Magic kMagic{"CatenaJourn"};
constexpr size_t kLineSize = 64;
constexpr size_t kLines = kBlockSize / kLineSize;
constexpr size_t kBufferSize = size_t{1} << 20;

static_assert(sizeof(Journal::Entry) == 32);

uint64_t key_of(uint64_t region, uint64_t block) { return region << 48 | block; }

uint64_t check_of(const Journal::Entry& entry, const Journal::Run& run, uint64_t index) {
  return checksum(&entry, offsetof(Journal::Entry, check), run.digest + index);
}

}  // namespace

Journal::Journal(std::string path, uint64_t generation, std::vector<Run> runs, File::Mode mode)
    : path_(std::move(path)), generation_(generation), runs_(std::move(runs)), end_(length()) {
  if (runs_.empty()) return;
  file_ = File(path_, mode);
  FileHeader::check(file_, kMagic, generation_, end_);
  for (const Run& run : runs_) views_.emplace_back(file_, run.offset, run.count * sizeof(Entry));
}

uint64_t Journal::length() const {
  if (runs_.empty()) return sizeof(FileHeader);
  return runs_.back().offset + runs_.back().count * sizeof(Entry);
}

Journal::Entry Journal::checked_entry(size_t run, uint64_t index) const {
  const Entry entry = views_[run].as<Entry>()[index];
  if (entry.check != check_of(entry, runs_[run], index)) {
    throw_damaged(path_, "an entry of its index fails its checksum");
  }
  return entry;
}

std::optional<Journal::Entry> Journal::find(uint64_t region, uint64_t block) const {
  const uint64_t key = key_of(region, block);
  for (size_t run = runs_.size(); run-- > 0;) {
    const Entry* const entries = views_[run].as<Entry>();
    const uint64_t count = runs_[run].count;
    const uint64_t index =
        std::ranges::lower_bound(entries, entries + count, key, {}, &Entry::key) - entries;
    // Whatever the search met on its way, it is right if the two entries it ended between are.
    if (index > 0) checked_entry(run, index - 1);
    if (index < count && checked_entry(run, index).key == key) return entries[index];
  }
  return std::nullopt;
}

void Journal::apply(const Entry& entry, std::byte* bytes) const {
  const auto present = static_cast<uint16_t>(entry.place);
  std::array<std::byte, kBlockSize> lines;
  file_.read(entry.place >> kLines, lines.data(), std::popcount(present) * kLineSize);
  const std::byte* next = lines.data();
  for (size_t line = 0; line < kLines; ++line) {
    if ((present >> line & 1) == 0) continue;
    std::memcpy(bytes + line * kLineSize, next, kLineSize);
    next += kLineSize;
  }
}

void Journal::add(uint64_t region, uint64_t block, const std::byte* bytes,
                  const std::byte* in_arena) {
  uint64_t place = (end_ + lines_.size()) << kLines;
  for (size_t line = 0; line < kLines; ++line) {
    const std::byte* const start = bytes + line * kLineSize;
    if (std::memcmp(start, in_arena + line * kLineSize, kLineSize) == 0) continue;
    place |= uint64_t{1} << line;
    lines_.insert(lines_.end(), start, start + kLineSize);
  }
  added_.push_back({key_of(region, block), place, block_checksum(block, bytes), 0});
  if (lines_.size() >= kBufferSize) flush();
}

void Journal::flush() {
  if (!file_.is_open()) {
    file_ = File(path_, File::Mode::kCreate);
    FileHeader::write(file_, kMagic, generation_);
  }
  file_.write(end_, lines_.data(), lines_.size());
  file_.start_sync(end_, lines_.size());
  end_ += lines_.size();
  lines_.clear();
}

void Journal::merge_last_run() {
  const size_t run = runs_.size() - 1;
  std::vector<Entry> merged;
  merged.reserve(added_.size() + runs_[run].count);
  auto newer = added_.begin();
  for (uint64_t index = 0; index < runs_[run].count; ++index) {
    const Entry older = checked_entry(run, index);
    while (newer != added_.end() && newer->key < older.key) merged.push_back(*newer++);
    if (newer == added_.end() || newer->key != older.key) merged.push_back(older);
  }
  merged.insert(merged.end(), newer, added_.end());
  added_ = std::move(merged);
  runs_.pop_back();
  views_.pop_back();
}

void Journal::finish() {
  if (added_.empty()) return;
  flush();
  // Each run is well over the size of the next, so there are only logarithmically many.
  while (!runs_.empty() && 2 * runs_.back().count <= 3 * added_.size()) merge_last_run();

  const size_t bytes = added_.size() * sizeof(Entry);
  const Run run{end_, added_.size(), checksum(added_.data(), bytes)};
  for (uint64_t index = 0; index < run.count; ++index) {
    added_[index].check = check_of(added_[index], run, index);
  }
  file_.write(end_, added_.data(), bytes);
  file_.sync();
  views_.emplace_back(file_, end_, bytes);
  runs_.push_back(run);
  end_ += bytes;
  added_ = std::vector<Entry>();
}

void Journal::trim() {
  if (file_.is_open() && file_.size() > length()) file_.truncate(length());
}

}  // namespace catena
