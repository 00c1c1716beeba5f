#include "engine/evaluation/breakdown.h"

#include <algorithm>

namespace catena {

void Breakdown::add(const Document& document, const Tally& tally) {
  const std::string& name = by_ == By::kMonth ? document.month : document.file;
  if (name.empty()) return;
  const auto [place, is_new] = places_.try_emplace(name, groups_.size());
  if (is_new) groups_.push_back({name, {}});
  groups_[place->second].tally += tally;
}

std::vector<Breakdown::Group> Breakdown::groups() const {
  std::vector<Group> groups = groups_;
  if (by_ == By::kMonth) std::ranges::sort(groups, {}, &Group::name);
  return groups;
}

}  // namespace catena
