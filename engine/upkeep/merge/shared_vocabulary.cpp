#include "engine/upkeep/merge/shared_vocabulary.h"

#include <format>

#include "engine/model/budget.h"
#include "store/files/format.h"
#include "store/names.h"

namespace catena {
namespace {

void adopt(MutableModel& model, const Model& source) {
  if (model.settings().bytes != source.settings().bytes)
    throw UsageError("the vocabulary is of {}, and so must the model be; check {}",
                     source.settings().bytes ? "bytes" : "text", option_name("bytes"));
  Records& records = model.records();
  source.vocabulary().for_each([&](CategoryId id) {
    const Category& category = source.vocabulary()[id];
    records.add_category(source.vocabulary().text(id), category.characters, category.split, 0);
  });
  const uint64_t memory = model.settings().memory;
  if (counted_bytes(records) > counted_limit(memory))
    throw UsageError("the vocabulary alone does not fit {} {}; raise it", option_name("memory"),
                     values_of(model.settings()).at("memory"));
  records.lengths->lengthenings = source.records().lengths->lengthenings;
  records.lengths->samples = source.records().lengths->samples;
  records.lengths->easy = source.records().lengths->easy;
  records.lengths->held = 1;
  for (const std::string& name : vocabulary_lineage(source))
    model.store().append(kVocabularyLog, name);
}

}  // namespace

std::string vocabulary_name(const Model& model) {
  const Vocabulary& vocabulary = model.vocabulary();
  uint64_t digest = 0;
  vocabulary.for_each([&](CategoryId id) {
    if (!vocabulary[id].is_primitive()) digest += checksum(vocabulary.text(id));
  });
  return std::format("{:016x}", digest);
}

std::set<std::string> vocabulary_lineage(const Model& model) {
  const std::vector<std::string> log = model.log(kVocabularyLog);
  std::set<std::string> names(log.begin(), log.end());
  names.insert(vocabulary_name(model));
  return names;
}

std::unique_ptr<MutableModel> open_with_vocabulary(const std::filesystem::path& path,
                                                   const Model& source, SettingValues asked) {
  Store store = Store::open(path);
  const bool is_new = store.is_new();
  if (is_new) {
    // Another preset brings its own settings.
    const auto preset = asked.find("preset");
    if (preset == asked.end() || preset->second == source.settings().preset)
      asked.merge(values_of(source.settings()));
  }
  auto model = std::make_unique<MutableModel>(std::move(store), asked);
  if (is_new) {
    adopt(*model, source);
  } else if (!vocabulary_lineage(*model).contains(vocabulary_name(source))) {
    throw UsageError("{}: exists, and did not start from that vocabulary; name a new model",
                     path.string());
  }
  return model;
}

}  // namespace catena
