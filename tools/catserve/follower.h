#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "engine/inspection/census.h"
#include "engine/inspection/phrases.h"

namespace catena {

// `query`, changed to list the longest categories of those that are not rare.
ListQuery among_longest(ListQuery query);

// One checkpoint of a model, with all that takes a pass over its vocabulary done beforehand.
struct PreparedModel {
  PreparedModel(const std::string& path, uint64_t number);

  uint64_t number;  // of the checkpoints that this process has prepared
  Model model;
  CategoryIndex index;
  Census census;
  std::vector<ListEntry> longest;
  std::optional<std::vector<Phrase>> phrases;  // if the model composes them
};

// Keeps the latest checkpoint of a model ready. It prepares each in a thread of its own, so that no
// request waits, and lets go of the last, whose files may hold what the user has had forgotten.
class Follower {
 public:
  // Throws if the model cannot be read, unless it is being created. Waits a moment for a directory
  // that does not exist.
  explicit Follower(std::string path);

  const std::string& path() const { return path_; }
  // Throws the reason while the model cannot be read.
  std::shared_ptr<const PreparedModel> latest() const;

 private:
  void follow(const std::stop_token& stop);
  void catch_up();
  void publish(std::shared_ptr<const PreparedModel> prepared, std::string failure);

  std::string path_;
  std::optional<std::pair<uint64_t, std::string>> seen_;  // a checkpoint's number and state
  uint64_t prepared_count_ = 0;
  mutable std::mutex mutex_;  // for the next two
  std::shared_ptr<const PreparedModel> latest_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace catena
