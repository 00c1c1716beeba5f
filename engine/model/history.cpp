#include "engine/model/history.h"

#include "engine/model/records.h"
#include "schema/capnp_prelude.h"
#include "schema/model.capnp.h"
#include "store/catalogue/message.h"

namespace catena {
namespace {

void write(const Performance& from, schema::Performance::Builder to) {
  to.setMatching(from.matching);
  to.setMeanLength(from.mean_length);
  to.setMeanFrequency(from.mean_frequency);
}

Performance read(schema::Performance::Reader from) {
  return {from.getMatching(), from.getMeanLength(), from.getMeanFrequency()};
}

}  // namespace

Performance online_performance(const Records& records) {
  const uint64_t episodes = std::min(records.clock->episodes, kRecentEpisodes);
  if (episodes == 0) return {};
  uint64_t matched = 0, characters = 0;
  for (uint64_t i = 0; i < episodes; ++i) {
    const Outcome outcome = records.outcomes[i];
    characters += outcome.characters;
    matched += outcome.characters * outcome.matched;
  }
  return {static_cast<double>(matched) / episodes, static_cast<double>(characters) / episodes};
}

HistoryPoint history_point(const Records& records, uint32_t pass) {
  return {records.clock->episodes,
          records.clock->characters,
          records.vocabulary.size(),
          records.graph.size(),
          pass,
          online_performance(records),
          std::nullopt};
}

std::string encode(const HistoryPoint& point) {
  capnp::MallocMessageBuilder message;
  auto root = message.initRoot<schema::HistoryPoint>();
  root.setEpisodes(point.episodes);
  root.setCharacters(point.characters);
  root.setCategories(point.categories);
  root.setEdges(point.edges);
  root.setPass(point.pass);
  write(point.online, root.initOnline());
  if (point.test) write(*point.test, root.initTest());
  return to_bytes(message);
}

HistoryPoint decode_history_point(std::string_view bytes) {
  Message message(bytes);
  const auto root = message.root<schema::HistoryPoint>();
  return {root.getEpisodes(),
          root.getCharacters(),
          root.getCategories(),
          root.getEdges(),
          root.getPass(),
          read(root.getOnline()),
          root.hasTest() ? std::optional(read(root.getTest())) : std::nullopt};
}

std::string encode(const MonthScore& score) {
  capnp::MallocMessageBuilder message;
  auto root = message.initRoot<schema::MonthScore>();
  root.setMonth(score.month);
  root.setCharacters(score.characters);
  root.setMatching(score.matching);
  root.setCoverage(score.coverage);
  return to_bytes(message);
}

MonthScore decode_month_score(std::string_view bytes) {
  Message message(bytes);
  const auto root = message.root<schema::MonthScore>();
  return {root.getMonth(), root.getCharacters(), root.getMatching(), root.getCoverage()};
}

}  // namespace catena
