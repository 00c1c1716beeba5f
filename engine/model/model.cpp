#include "engine/model/model.h"

#include "engine/model/format1.h"

namespace catena {

Model::Model(const std::filesystem::path& path) : files_(Snapshot(path)) {
  // A model that holds only tasks has no records yet, and reads as an empty one. One of format 1 is
  // upgraded in memory.
  const Snapshot& snapshot = std::get<Snapshot>(files_);
  if (snapshot.state().empty() || Records::is_format_1(snapshot.region("totals")))
    files_ = Store::scratch(path);
  attach({});
  if (settings().order > ShortContextCache::kLength)
    records_->cache = std::make_shared<ShortContextCache>();
}

Model::Model(Store store, const SettingValues& asked) : files_(std::move(store)) { attach(asked); }

void Model::attach(const SettingValues& asked) {
  const std::string_view stored = std::visit([](auto& files) { return files.state(); }, files_);
  if (stored.empty()) {
    state_.settings = new_settings(asked);
  } else {
    state_ = decode_state(stored);
    state_.settings = changed_settings(state_.settings, asked);
  }
  // Only MutableModel hands out records that are not const, and it never has a snapshot.
  const auto regions = [&](std::string_view name) -> Region& {
    return std::visit(
        [&](auto& files) -> Region& { return const_cast<Region&>(files.region(name)); }, files_);
  };
  records_.emplace(regions, settings().positions(), settings().order, stored.empty());
  is_upgraded_ = Records::is_format_1(regions("totals"));
  if (is_upgraded_) format1::upgrade(*records_, state_.stream, regions);
}

void MutableModel::checkpoint() {
  // Fresh files drop the old counts, and say which format they are in.
  is_upgraded_ ? checkpoint_afresh() : store().checkpoint(encode(state_));
}

void MutableModel::checkpoint_afresh() {
  store().checkpoint_afresh(encode(state_));
  is_upgraded_ = false;
}

std::vector<std::string> Model::log(std::string_view name) const {
  return std::visit([&](const auto& files) { return files.log(name); }, files_);
}

void Model::visit_log(std::string_view name, const std::function<void(std::string)>& visit) const {
  std::visit([&](const auto& files) { files.visit_log(name, visit); }, files_);
}

std::vector<HistoryPoint> Model::history() const {
  std::vector<HistoryPoint> points;
  for (const std::string& entry : log(kHistoryLog)) points.push_back(decode_history_point(entry));
  return points;
}

std::vector<MonthScore> Model::month_scores() const {
  std::vector<MonthScore> scores;
  for (const std::string& entry : log(kMonthsLog)) {
    // Format 1 may list a month again, as scored after it had been learned in part.
    const MonthScore score = decode_month_score(entry);
    if (score.characters > 0 && !std::ranges::contains(scores, score.month, &MonthScore::month))
      scores.push_back(score);
  }
  return scores;
}

uint32_t Model::length_of(std::string_view text) const {
  if (settings().bytes) return text.size();
  uint32_t characters = 0;
  for (; !text.empty(); ++characters) text.remove_prefix(first_character(text).size);
  return characters;
}

InputOptions Model::reading(InputOptions options) const {
  if (options.bytes) changed_settings(settings(), {{"bytes", "true"}});
  options.bytes = settings().bytes;
  options.is_log |= settings().learns_patterns();
  return options;
}

}  // namespace catena
