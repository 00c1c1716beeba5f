#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "store/files/system.h"

namespace catena {

// The directory in which one rank keeps its models from run to run, until the job is done.
class RankFolder {
 public:
  // Takes FOLDER/rank-RANK. Throws if that holds anything of a job with another name, or if
  // another process has it.
  RankFolder(const std::filesystem::path& folder, uint32_t rank, uint64_t job);
  // Leaves nothing if no work was saved.
  ~RankFolder();
  RankFolder(const RankFolder&) = delete;
  RankFolder& operator=(const RankFolder&) = delete;

  std::string operator/(std::string_view name) const { return root_ / name; }
  // Removes all the work.
  void clear() const;

 private:
  bool holds_work() const;

  std::filesystem::path root_;
  File lock_;
};

}  // namespace catena
