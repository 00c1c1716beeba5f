#include "tests/support/simulated_disk.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "store/files/system.h"
#include "tests/support/scratch.h"

namespace catena::test {

namespace fs = std::filesystem;

void SimulatedDisk::State::apply(const Change& change) {
  for (const auto& [name, node] : change.names) names[name] = node;
  const uint64_t end = change.offset + change.data.size();
  if (change.truncates || end > bytes.size()) bytes.resize(end);
  bytes.replace(change.offset, change.data.size(), change.data);
}

SimulatedDisk::State SimulatedDisk::Node::latest() const {
  State state = durable;
  for (const Change& change : unsynced) state.apply(change);
  return state;
}

SimulatedDisk::SimulatedDisk(const fs::path& root) : root_(load(root)) {}

SimulatedDisk::Node* SimulatedDisk::add(uint64_t inode, bool is_directory) {
  nodes_.emplace_back().is_directory = is_directory;
  return by_inode_[inode] = &nodes_.back();
}

SimulatedDisk::Node* SimulatedDisk::load(const fs::path& path) {
  Node* node = add(identify(path)->inode, fs::is_directory(path));
  if (node->is_directory) {
    for (const std::string& name : list_directory(path))
      node->durable.names[name] = load(path / name);
  } else {
    node->durable.bytes = read_file(path);
  }
  return node;
}

TraceEvent::Kind SimulatedDisk::play(std::string_view& trace) {
  TraceEvent event{};
  std::memcpy(&event, trace.data(), sizeof event);
  const std::string data(trace.substr(sizeof event, event.size));
  trace.remove_prefix(sizeof event + event.size);
  if (event.kind == TraceEvent::kOutput) return event.kind;

  Node& node = *by_inode_.at(event.node);
  Change change;
  switch (event.kind) {
    case TraceEvent::kSync:
      node.durable = node.latest();
      node.unsynced.clear();
      return event.kind;
    case TraceEvent::kWrite:
    case TraceEvent::kSyncedWrite:
    case TraceEvent::kTruncate:
      change = {event.number, data, event.kind == TraceEvent::kTruncate, {}};
      if (event.kind == TraceEvent::kSyncedWrite) node.durable.apply(change);
      break;
    case TraceEvent::kMakeFile:
    case TraceEvent::kMakeDirectory:
      change.names[data] = add(event.number, event.kind == TraceEvent::kMakeDirectory);
      break;
    case TraceEvent::kRemove:
      change.names[data] = nullptr;
      break;
    default: {
      const std::string from = data.substr(0, data.find('\0'));
      const std::string to = data.substr(from.size() + 1);
      Node& target = *by_inode_.at(event.number);
      if (&target != &node) target.unsynced.emplace_back();
      (&target == &node ? change : target.unsynced.back()).names[to] = node.latest().names[from];
      change.names[from] = nullptr;
    }
  }
  node.unsynced.push_back(std::move(change));
  return event.kind;
}

void SimulatedDisk::cut_power(const fs::path& root, std::mt19937_64& random) const {
  fs::remove_all(root);
  write_out(*root_, root, std::array{0.0, 0.5, 0.5, 0.9, 1.0}[random() % 5], random);
}

void SimulatedDisk::write_out(const Node& node, const fs::path& path, double survival,
                              std::mt19937_64& random) {
  constexpr uint64_t kSector = 512;
  std::bernoulli_distribution survives(survival);
  std::vector<Change> landed;
  for (const Change& change : node.unsynced) {
    const bool torn = !change.data.empty() && survival < 1 && random() % 2 == 0;
    if (!torn && survives(random)) landed.push_back(change);
    for (uint64_t done = 0; torn && done < change.data.size();) {
      const uint64_t length = kSector - (change.offset + done) % kSector;
      if (survives(random)) {
        landed.push_back({change.offset + done, change.data.substr(done, length), false, {}});
      }
      done += length;
    }
  }
  if (!node.is_directory && survival < 1) std::ranges::shuffle(landed, random);

  State state = node.durable;
  for (const Change& change : landed) state.apply(change);
  if (!node.is_directory) {
    std::ofstream(path, std::ios::binary) << state.bytes;
    return;
  }
  fs::create_directory(path);
  for (const auto& [name, child] : state.names) {
    if (child != nullptr) write_out(*child, path / name, survival, random);
  }
}

}  // namespace catena::test
