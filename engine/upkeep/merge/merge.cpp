#include "engine/upkeep/merge/merge.h"

#include <cmath>
#include <deque>
#include <ranges>
#include <utility>

#include "engine/contexts/pruning.h"
#include "engine/learning/composer.h"
#include "engine/model/budget.h"
#include "engine/model/record_kinds.h"
#include "engine/upkeep/merge/group_average.h"
#include "engine/upkeep/merge/refusals.h"
#include "engine/upkeep/merge/shared_vocabulary.h"
#include "engine/upkeep/patterns.h"
#include "store/files/format.h"
#include "store/names.h"

namespace catena {
namespace {

// Categories between looks at the budget.
constexpr uint64_t kBudgetInterval = 256;

// Gets the share of one model's records of one kind that has been added.
using OnShare = std::function<void(double)>;

// Adds the records of one model after another to a new model.
class Merger {
 public:
  // `episodes` are those of all the models together.
  Merger(MutableModel& merged, uint64_t episodes)
      : merged_(merged), into_(merged.records()), episodes_(episodes) {}

  // Each model's last episodes get their share of the recent outcomes.
  void add(kind::Clock, const Records& from, const OnShare&) {
    const double kept =
        std::min(1.0, static_cast<double>(kRecentEpisodes) / std::max<uint64_t>(episodes_, 1));
    const uint64_t before = into_.clock->episodes, own = from.clock->episodes;
    const uint64_t first = std::llround(kept * before), end = std::llround(kept * (before + own));
    for (uint64_t i = first; i < end; ++i)
      into_.outcomes[i] = from.outcomes[(own - (end - i)) % kRecentEpisodes];
    into_.clock->episodes += own;
    into_.clock->characters += from.clock->characters;
  }

  // An average, weighted by episodes.
  void add(kind::Fitted, const Records& from, const OnShare&) {
    const uint64_t own = from.clock->episodes;
    if (own == 0) return;
    const auto share = static_cast<float>(static_cast<double>(own) / into_.clock->episodes);
    for (const auto& [means, values] : std::views::zip(into_.fitted(), from.fitted()))
      for (auto [mean, value] : std::views::zip(means.second, values.second))
        mean += share * (value - mean);
  }

  void add(kind::Patterns, const Records& from, const OnShare&) {
    merge_patterns(into_.patterns, from.patterns);
  }

  // Categories are the same if their texts are.
  void add(kind::Categories, const Records& from, const OnShare&) {
    uint64_t done = 0;
    from.vocabulary.for_each([&](CategoryId id) {
      if (done++ % kBudgetInterval == 0) keep_in_budget(merged_, episodes_);
      const Category& other = from.vocabulary[id];
      const std::string_view text = from.vocabulary.text(id);
      CategoryId twin = into_.vocabulary.find(text);
      if (twin == kNoCategory)
        twin = into_.add_category(text, other.characters, other.split, episodes_);
      Category& category = into_.vocabulary[twin];
      category.frequency += other.frequency;
      category.created = std::min<uint64_t>(category.created, stretched(other.created, from));
      category.last_seen = std::max<uint64_t>(category.last_seen, stretched(other.last_seen, from));
    });
  }

  void add(kind::Edges, const Records& from, const OnShare& on_share) {
    if (from.followers.id_limit() > 0) into_.followers.cover(into_.vocabulary.id_limit());
    std::vector<CategoryId> twins = twins_of(from);
    const UpdateRule rule(merged_.settings().rate, merged_.settings().ratings);
    GroupAverage groups(into_.graph, from.graph, twins, rule);
    GroupAverage followers(into_.followers, from.followers, twins, Composer::follower_rule());
    for (uint64_t id = 0; id < twins.size(); ++id) {
      if (id % kBudgetInterval == 0) {
        if (keep_in_budget(merged_, episodes_)) twins = twins_of(from);
        on_share(static_cast<double>(id) / twins.size());
      }
      if (twins[id] == kNoCategory) continue;
      const uint64_t theirs = from.vocabulary[CategoryId(id)].frequency;
      const uint64_t ours = into_.vocabulary[twins[id]].frequency - theirs;
      groups.join(CategoryId(id), ours, theirs);
      if (id < from.followers.id_limit()) followers.join(CategoryId(id), ours, theirs);
    }
    keep_in_budget(merged_, episodes_);
  }

  void add(kind::Lines, const Records& from, const OnShare&) {
    into_.lines.push_back(LineHashes::kEnd);
    for (uint64_t at = 0; at < from.lines.size(); ++at) into_.lines.push_back(from.lines[at]);
    into_.lines.trim_and_index(merged_.settings().memory);
  }

  void add(kind::Counts, const Records& from, const OnShare& on_share) {
    const uint64_t limit = counted_limit(merged_.settings().memory);
    const uint64_t rest = counted_bytes(into_) - into_.counts.bytes();
    const uint64_t room = limit - std::min(limit, rest);
    merge_counts(into_.counts, from.counts, room, on_share);
    keep_in_budget(merged_, episodes_);
  }

 private:
  // The models learned side by side, so each one's clock is stretched over the whole.
  uint64_t stretched(uint64_t time, const Records& from) const {
    const double share = static_cast<double>(time) / std::max<uint64_t>(from.clock->episodes, 1);
    return std::min(static_cast<uint64_t>(share * episodes_), episodes_);
  }

  // By id in `from`; kNoCategory for those that the budget has dropped.
  std::vector<CategoryId> twins_of(const Records& from) const {
    std::vector<CategoryId> twins(from.vocabulary.id_limit());
    from.vocabulary.for_each([&](CategoryId id) {
      twins[static_cast<size_t>(id)] = into_.vocabulary.find(from.vocabulary.text(id));
    });
    return twins;
  }

  MutableModel& merged_;
  Records& into_;
  uint64_t episodes_;
};

SettingValues settings_for(const std::deque<Part>& parts, const MergeOptions& options) {
  Settings settings = parts.front().model.settings();
  for (const Part& part : parts)
    settings.memory = std::max(settings.memory, part.model.settings().memory);
  SettingValues values = values_of(settings);
  if (options.memory) values["memory"] = *options.memory;
  return values;
}

// Returns the most passes that a part has made. Their histories are not that of the whole, which
// begins with the merge.
uint32_t copy_logs(const std::deque<Part>& parts, Store& store) {
  uint32_t passes = 1;
  std::set<std::string> lineage;
  for (const Part& part : parts) {
    for (const std::string& entry : part.model.log(kInputsLog)) store.append(kInputsLog, entry);
    for (const HistoryPoint& point : part.model.history()) passes = std::max(passes, point.pass);
    lineage.insert(part.lineage.begin(), part.lineage.end());
  }
  for (const std::string& name : lineage) store.append(kVocabularyLog, name);
  return passes;
}

// A task is a few values of the catalogue, and needs nothing else of its model.
void copy_tasks(const std::deque<Part>& parts, Store& store) {
  std::map<std::string, std::pair<uint64_t, const Part*>> copied;
  for (const Part& part : parts) {
    for (auto& [key, value] : Snapshot(part.name).values()) {
      const uint64_t digest = checksum(value);
      const auto [earlier, is_new] = copied.try_emplace(key, digest, &part);
      if (is_new) store.put(key, std::move(value));
      if (earlier->second.first != digest)
        throw Error("{} and {} have different tasks of one name ({}); remove one with {}",
                    earlier->second.second->name, part.name, key, command_name("task remove"));
    }
  }
}

}  // namespace

HistoryPoint merge_models(std::span<const std::string> models, const std::filesystem::path& out,
                          const MergeOptions& options) {
  if (models.empty()) throw UsageError("there are no models to merge");
  std::deque<Part> parts(models.begin(), models.end());
  check_mergeable(parts);
  if (!options.allow_repeats) check_disjoint(parts);

  uint64_t episodes = 0, bytes = 0;
  for (const Part& part : parts) {
    episodes += part.model.records().clock->episodes;
    bytes += counted_bytes(part.model.records());
  }

  MutableModel merged(Store::create(out), settings_for(parts, options));
  Records& records = merged.records();
  records.clock->period_start = episodes;
  records.lengths->lengthenings = parts.front().model.records().lengths->lengthenings;
  const uint32_t passes = copy_logs(parts, merged.store());
  copy_tasks(parts, merged.store());

  Merger merger(merged, episodes);
  for (uint64_t done = 0; !parts.empty(); parts.pop_front()) {
    const Records& from = parts.front().model.records();
    for_each_kind([&](auto kind) {
      const uint64_t size = counted_bytes(kind, from);
      merger.add(kind, from, [&](double share) {
        if (options.on_progress)
          options.on_progress({done + static_cast<uint64_t>(share * size), bytes});
      });
      done += size;
    });
  }

  records.pack();
  const HistoryPoint point = history_point(records, passes);
  merged.store().append(kHistoryLog, encode(point));
  merged.checkpoint();
  return point;
}

}  // namespace catena
