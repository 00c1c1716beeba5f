#include "engine/upkeep/merge/refusals.h"

#include <map>

#include "engine/learning/aimed_length.h"
#include "store/names.h"

namespace catena {
namespace {

void check_finished(const Part& part) {
  if (!part.model.bookmark().fingerprints.empty() || !part.model.stream().view.text.empty())
    throw Error("{}: its training is unfinished; let it end, or run its {} command again",
                part.name, command_name("train"));
}

// Weights learned at different rates are on different scales.
void check_settings(const Part& first, const Part& part) {
  for (const Setting& setting : all_settings()) {
    if (!setting.structural && setting.name != "rate") continue;
    const std::string wanted = setting.show(first.model.settings());
    if (const std::string found = setting.show(part.model.settings()); found != wanted)
      throw Error("{0}: has {1}={2}, but {3} has {1}={4}; train them with the same settings",
                  part.name, option_name(setting.name), found, first.name, wanted);
  }
}

}  // namespace

void check_mergeable(const std::deque<Part>& parts) {
  const Part& first = parts.front();
  const uint32_t length = aimed_length(*first.model.records().lengths);
  for (const Part& part : parts) {
    check_finished(part);
    check_settings(first, part);
    if (first.model.settings().learns_patterns()) continue;  // patterns need no common vocabulary
    if (std::ranges::find_first_of(part.lineage, first.lineage) == part.lineage.end())
      throw Error(
          "{}: shares no vocabulary with {}, so the two cut text differently; start them from one "
          "model with {} {}",
          part.name, first.name, command_name("train"), option_name("vocabulary-from"));
    if (const uint32_t own = aimed_length(*part.model.records().lengths); own != length)
      throw Error(
          "{}: composes categories of {} characters, but {} of {}; start them from one model with "
          "{} {}",
          part.name, own, first.name, length, command_name("train"),
          option_name("vocabulary-from"));
  }
}

void check_disjoint(const std::deque<Part>& parts) {
  std::map<std::pair<uint64_t, uint64_t>, const Part*> holders;
  for (const Part& part : parts) {
    std::map<std::pair<uint64_t, uint64_t>, const Part*> own;
    for (const std::string& entry : part.model.log(kInputsLog))
      for (const Fingerprint& input : decode_fingerprints(entry))
        if (!input.alias) own[{input.length, input.digest}] = &part;

    uint64_t bytes = 0, repeated = 0;
    const Part* other = nullptr;
    for (const auto& [text, holder] : own) {
      bytes += text.first;
      const auto [earlier, is_new] = holders.emplace(text, holder);
      if (is_new) continue;
      repeated += text.first;
      other = earlier->second;
    }
    if (other != nullptr && 100 * repeated > bytes)
      throw Error(
          "{}: {} of its {} bytes of text are in {} or another of the models too, and would count "
          "twice; train on separate shards, or give {}",
          part.name, repeated, bytes, other->name, option_name("allow-repeats"));
  }
}

}  // namespace catena
