#include "engine/training/cluster/rank_folder.h"

#include <algorithm>
#include <format>

#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

namespace fs = std::filesystem;

// An empty file, whose name says whose work this is.
bool is_label(std::string_view name) { return name.starts_with("job-"); }

}  // namespace

RankFolder::RankFolder(const fs::path& folder, uint32_t rank, uint64_t job)
    : root_(folder / std::format("rank-{}", rank)) {
  fs::create_directories(folder);
  make_directory(root_);
  lock_ = File(root_, File::Mode::kRead);
  if (!lock_.try_lock_exclusively())
    throw Error("{}: another job is using it; wait for that, or give another {}", root_.string(),
                option_name("scratch"));

  const std::string label = *this / std::format("job-{:016x}", job);
  if (fs::exists(label)) return;
  if (holds_work())
    throw Error(
        "{}: holds the work of a job with other inputs, options or number of ranks; run that job "
        "again, or remove {} on every machine",
        root_.string(), folder.string());
  for (const std::string& name : list_directory(root_)) remove_path(*this / name);
  const File created(label, File::Mode::kCreate);
  lock_.sync();
  sync_directory(folder);
}

RankFolder::~RankFolder() {
  try {
    if (holds_work()) return;
    fs::remove_all(root_);
    fs::remove(root_.parent_path());
  } catch (const std::exception&) {
    // Other ranks are still there, and the last will tidy up.
  }
}

void RankFolder::clear() const {
  for (const std::string& name : list_directory(root_))
    if (!is_label(name)) fs::remove_all(*this / name);
}

bool RankFolder::holds_work() const {
  return !std::ranges::all_of(list_directory(root_), is_label);
}

}  // namespace catena
