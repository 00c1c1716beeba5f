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

// The most that a region asks for in one slice of text.
uint64_t growth_of(std::string_view region, uint64_t size) {
  if (region == "trie") return size;                          // a hash table doubles at a stroke
  if (region == "counts" && size > 0) return 24 * kMegabyte;  // each batch reserves for the worst
  return std::min(size, 4 * kMegabyte);
}

}  // namespace

uint64_t spare_memory(const std::string& root) {
  const auto kilobytes = number_in(root + "/proc/meminfo", "MemAvailable:");
  uint64_t spare = kilobytes ? *kilobytes << 10 : UINT64_MAX;

  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::string group = line.substr(3) + "/"; !group.empty();) {
      group.resize(group.rfind('/'));
      const std::string folder = (root + "/sys/fs/cgroup").append(group);
      const auto limit = number_in(folder + "/memory.max");
      if (!limit) continue;
      const uint64_t used = number_in(folder + "/memory.stat", "anon").value_or(0);
      spare = std::min(spare, *limit - std::min(*limit, used));
    }
  }
  return spare;
}

bool MemoryWatch::make_room() {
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
