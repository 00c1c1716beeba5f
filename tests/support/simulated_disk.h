#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tests/faults/trace.h"

namespace catena::test {

// A disk that promises no more than POSIX does: a file's writes are durable once the file is
// synced, and a directory's changes once the directory is. Only sectors and renames are atomic.
class SimulatedDisk {
 public:
  // Starts with what the real directory holds, all of it durable.
  explicit SimulatedDisk(const std::filesystem::path& root);

  // Takes the next event off the trace.
  TraceEvent::Kind play(std::string_view& trace);
  // Replaces the real directory by one of the states that a power cut could leave now.
  void cut_power(const std::filesystem::path& root, std::mt19937_64& random) const;

 private:
  struct Node;
  using Names = std::map<std::string, Node*>;  // null for a name that is removed

  struct Change {
    uint64_t offset = 0;
    std::string data;
    bool truncates = false;
    Names names;
  };

  struct State {
    std::string bytes;
    Names names;
    void apply(const Change& change);
  };

  struct Node {
    bool is_directory = false;
    State durable;
    std::vector<Change> unsynced;
    State latest() const;
  };

  Node* add(uint64_t inode, bool is_directory);
  Node* load(const std::filesystem::path& path);
  static void write_out(const Node& node, const std::filesystem::path& path, double survival,
                        std::mt19937_64& random);

  std::deque<Node> nodes_;
  std::map<uint64_t, Node*> by_inode_;
  Node* root_;
};

}  // namespace catena::test
