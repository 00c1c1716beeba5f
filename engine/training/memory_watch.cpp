#include "engine/training/memory_watch.h"

#include <algorithm>
#include <fstream>
#include <limits>

namespace catena {
namespace {

constexpr uint64_t kMegabyte = uint64_t{1} << 20;

// The number after `label` at the start of a line; with no label, the file's first.
std::optional<uint64_t> number_in(const std::string& path, std::string_view label = "") {
  std::ifstream file(path);
  for (std::string word; !label.empty() && file >> word && word != label;)
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

// The most that a region asks for in one piece of text.
uint64_t growth_of(std::string_view region, uint64_t size) {
  if (region == "trie") return size;  // this hash table doubles at a stroke
  if (region.starts_with("contexts-")) return std::max(size / 3, 2 * kMegabyte);
  if (region == "successors" && size > 0) return 4 * kMegabyte;
  return std::min(size, 4 * kMegabyte);
}

}  // namespace

uint64_t spare_memory(const std::string& root) {
  const auto kilobytes = number_in(root + "/proc/meminfo", "MemAvailable:");
  uint64_t spare = kilobytes ? *kilobytes << 10 : UINT64_MAX;

  // A line is "0::GROUP" in version 2, and "ID:memory:GROUP" in version 1.
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_old = line.contains(":memory:/");
    if (!is_old && !line.starts_with("0::/")) continue;
    for (std::string group = line.substr(line.find('/')) + "/"; !group.empty();) {
      group.resize(group.rfind('/'));
      const std::string folder =
          (root + "/sys/fs/cgroup").append(is_old ? "/memory" : "").append(group);
      const auto limit = number_in(folder + (is_old ? "/memory.limit_in_bytes" : "/memory.max"));
      if (!limit) continue;
      const auto used = number_in(folder + "/memory.stat", is_old ? "total_rss" : "anon");
      spare = std::min(spare, *limit - std::min(*limit, used.value_or(0)));
    }
  }
  return spare;
}

bool MemoryWatch::make_room_after(uint64_t text_bytes) {
  unchecked_bytes_ += text_bytes;
  if (unchecked_bytes_ < 16 << 10) return true;
  unchecked_bytes_ = 0;
  try {
    // A first checkpoint maps 16 MB for the catalogue.
    const uint64_t bytes = store_.bytes();
    if (const uint64_t wanted = 20 * kMegabyte + bytes / 16; set_aside_->size() < wanted)
      set_aside_.emplace(wanted + wanted / 4);

    uint64_t growth = 0;
    for (const std::string& name : store_.region_names()) {
      Region& region = store_.region(name);
      const uint64_t more = growth_of(name, region.size());
      region.reserve(region.size() + more);
      growth += more;
    }

    // With overcommit, a mapping is granted that the machine cannot fill.
    const uint64_t needed =
        16 * kMegabyte + std::min(growth, (budget_ - std::min(budget_, bytes)) / 2);
    if (++calls_ % 8 != 0 || spare_memory() >= needed) return true;
  } catch (const std::bad_alloc&) {
  }
  set_aside_.reset();
  return false;
}

}  // namespace catena
