#include "tools/cli/views.h"

#include <format>
#include <nlohmann/json.hpp>

namespace catena {
namespace {

Json json_of(const std::vector<WeightedText>& entries, const char* weight_name) {
  Json list = Json::array();
  for (const WeightedText& entry : entries)
    list.emplace_back(text_json(entry.text))[weight_name] = entry.weight;
  return list;
}

Json json_of(const std::vector<std::string>& texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(text_json(text));
  return list;
}

}  // namespace

Json json_of(const ModelSummary& summary) {
  Json history = Json::array();
  for (const HistoryPoint& point : summary.history) history.push_back(json_of(point));
  return {{"categories", summary.size.categories},
          {"edges", summary.size.edges},
          {"episodes", summary.size.episodes},
          {"characters", summary.size.characters},
          {"counted_strings", summary.size.counted_strings},
          {"online_matching", summary.online.matching},
          {"settings", values_of(summary.settings)},
          {"history", history},
          {"months", json_of(summary.months)}};
}

Json json_of(const HistoryPoint& point) {
  Json value = {{"episodes", point.episodes},
                {"characters", point.characters},
                {"categories", point.categories},
                {"edges", point.edges},
                {"pass", point.pass},
                {"online_matching", point.online.matching},
                {"online_mean_length", point.online.mean_length}};
  if (point.test) {
    value["test_matching"] = point.test->matching;
    value["test_mean_length"] = point.test->mean_length;
    value["test_mean_frequency"] = point.test->mean_frequency;
  }
  return value;
}

Json json_of(const std::vector<MonthScore>& scores) {
  Json list = Json::array();
  for (const MonthScore& score : scores)
    list.push_back({{"name", score.month},
                    {"characters", score.characters},
                    {"matching", score.matching},
                    {"coverage", score.coverage}});
  return list;
}

Json json_of(const Tally& tally) {
  return {{"episodes", tally.episodes},
          {"characters", tally.characters},
          {"matching", tally.matching()},
          {"coverage", tally.coverage()},
          {"accuracy", tally.accuracy()},
          {"mean_length", tally.mean_length()},
          {"mean_frequency", tally.mean_frequency()},
          {"top_accuracy", tally.top_accuracy()},
          {"top_matching", tally.top_matching()},
          {"partial_matching", tally.partial_matching()},
          {"bits_per_byte", tally.bytes > 0 ? Json(tally.bits_per_byte()) : Json()},
          {"keystrokes_saved", tally.bytes > 0 ? Json(tally.keystrokes_saved()) : Json()}};
}

Json json_of(const EvaluateResult& result) {
  Json value = json_of(result.total);
  value["share_in_training"] = result.share_in_training;
  if (!result.grouped) return value;
  Json& groups = value["groups"] = Json::array();
  for (const auto& [name, tally] : result.breakdown.groups())
    groups.emplace_back(Json{{"name", name}}).update(json_of(tally));
  return value;
}

Json json_of(const Census& census) {
  Json frequencies = Json::array(), lengths = Json::array();
  for (size_t i = 0; i < census.by_frequency.size(); ++i)
    frequencies.push_back(
        {{"from", Census::least_frequency(i)}, {"categories", census.by_frequency[i]}});
  for (size_t length = 1; length < census.by_length.size(); ++length)
    lengths.push_back({{"length", length}, {"categories", census.by_length[length]}});
  return {{"frequencies", frequencies}, {"lengths", lengths}};
}

Json json_of(const NodeReport& node) {
  Json value = text_json(node.text);
  value["is_category"] = node.category.has_value();
  value["frequency"] = node.category ? node.category->frequency : node.count.value_or(0);
  value["count"] = node.count ? Json(*node.count) : Json();
  value["count_is_exact"] = node.count_is_exact;
  value["groups"] = Json::array();
  if (node.category) {
    const CategoryReport& category = *node.category;
    value["id"] = category.id;
    value["length"] = category.length;
    value["created"] = category.created;
    value["last_seen"] = category.last_seen;
    value["recent_frequency"] = category.recent_frequency;
    value["parts"] = json_of(category.parts);
    for (const GroupReport& group : category.groups)
      value["groups"].push_back({{"position", group.position},
                                 {"rating", group.rating},
                                 {"degree", group.degree},
                                 {"edges", json_of(group.edges, "weight")}});
  } else if (node.count.value_or(0) > 0) {  // the counts stand in for the edges it lacks
    value["groups"].push_back({{"position", -1},
                               {"rating", 1.0},
                               {"degree", node.next.size()},
                               {"edges", json_of(node.next, "weight")}});
  }
  value["next_characters"] = json_of(node.next_characters, "count");
  value["next"] = json_of(node.next, "score");
  value["similar"] = json_of(node.similar, "similarity");
  value["segments"] = json_of(node.segments);
  value["near"] = json_of(node.near, "frequency");
  return value;
}

Json json_of(const std::vector<ListEntry>& entries) {
  Json list = Json::array();
  for (const ListEntry& entry : entries)
    list.emplace_back(text_json(entry.text))
        .update({{"id", entry.id},
                 {"frequency", entry.frequency},
                 {"length", entry.length},
                 {"rating", entry.rating},
                 {"degree", entry.degree}});
  return {{"categories", list}};
}

Json json_of(const std::vector<Phrase>& phrases) {
  Json list = Json::array();
  for (const Phrase& phrase : phrases)
    list.emplace_back(text_json(phrase.text))
        .update({{"frequency", phrase.frequency}, {"weight", phrase.weight}});
  return {{"phrases", list}};
}

Json json_of(const Segment& segment) {
  Json value = {{"id", segment.category == kNoCategory ? Json() : Json(segment.category)}};
  value.update(text_json(segment.text));
  if (segment.bits) value["bits"] = *segment.bits;
  if (segment.rank) value["rank"] = *segment.rank;
  return value;
}

Json json_of(std::span<const Candidate> candidates) {
  Json list = Json::array();
  for (const Candidate& candidate : candidates)
    list.emplace_back(text_json(candidate.text))["score"] = candidate.score;
  return {{"candidates", list}};
}

Json json_of(const std::vector<Completion>& completions) {
  Json list = Json::array();
  for (const Completion& completion : completions)
    list.emplace_back(text_json(completion.text))
        .update({{"score", completion.probability}, {"word", completion.word}});
  return {{"candidates", list}};
}

Json json_of(std::string_view line, const LineScore& score) {
  Json value = text_json(line);
  value["bits_per_byte"] = score.bits_per_byte;
  value["novelty"] = score.novelty;
  Json& spans = value["spans"] = Json::array();
  for (const Surprise& span : score.spans)
    spans.emplace_back(text_json(line.substr(span.begin, span.end - span.begin)))
        .update({{"begin", span.begin}, {"end", span.end}, {"bits", span.bits}});
  return value;
}

Json json_of(const ScoredRecord& record, std::span<const std::string> models) {
  Json row = {{"record", record.number},
              {"file", record.file},
              {"line", record.line},
              {"id", record.id.empty() ? Json() : Json(record.id)}};
  if (!models.empty()) row["model"] = record.bytes == 0 ? Json() : Json(models[record.model]);
  row["bits_per_byte"] = record.bits_per_byte;
  row["bytes"] = record.bytes;
  row["repetitive"] = record.repetitive;
  return row;
}

std::string describe(const HistoryPoint& point) {
  return std::format("{} episodes, {} categories, {} edges, online matching {:.3f}",
                     with_commas(point.episodes), with_commas(point.categories),
                     with_commas(point.edges), point.online.matching);
}

}  // namespace catena
