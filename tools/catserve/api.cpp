#include "tools/catserve/api.h"

#include <nlohmann/json.hpp>

#include "engine/tasks/storage/task_store.h"
#include "store/error.h"
#include "tools/charts/model_charts.h"
#include "tools/cli/task_views.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

struct Question {
  std::string text(const std::string& name) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? "" : found->second;
  }

  uint32_t count(const std::string& name, uint32_t usual, uint32_t most) const {
    return parameters.contains(name) ? parse_integer(name, text(name), 1, most) : usual;
  }

  uint32_t top(uint32_t usual) const { return count("top", usual, kMostCandidates); }
  ListQuery list() const {
    return {.containing = text("search"),
            .top = top(kUsualEntries),
            .ignore_case = parameters.contains("ignore_case")};
  }

  const std::string& path;
  const PreparedModel& prepared;
  const Model& model;
  const Parameters& parameters;
};

template <class Item>
Json json_list(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json status(const Question& asked) {
  return {{"model", asked.path},
          {"edition", asked.prepared.number},
          {"byte_counts", asked.model.settings().order > 0},
          {"phrases", asked.prepared.phrases.has_value()}};
}

Json summary(const Question& asked) { return json_of(inspect_model(asked.model)); }
Json census(const Question& asked) { return json_of(asked.prepared.census); }

Json longest(const Question& asked) {
  if (asked.text("search").empty()) return json_of(asked.prepared.longest);
  return json_of(list_categories(asked.model, asked.prepared.index, among_longest(asked.list())));
}

Json node(const Question& asked) {
  return json_of(inspect_node(asked.model, asked.text("text"), asked.top(kUsualEntries)));
}

Json categories(const Question& asked) {
  return json_of(list_categories(asked.model, asked.prepared.index, asked.list()));
}

Json phrases(const Question& asked) {
  require_phrases(asked.model);
  return json_of(select_phrases(*asked.prepared.phrases, asked.list()));
}

// One phrase, and the categories whose frequencies add up to its own.
Json phrase(const Question& asked) {
  const std::string text = asked.text("text");
  if (text.empty() || phrase_in(text) != text)
    throw UsageError("a phrase is several words, with no spaces or signs around them");
  std::vector<ListEntry> spellings = list_categories(
      asked.model, asked.prepared.index, {.containing = text, .min_frequency = 1, .top = SIZE_MAX});
  std::erase_if(spellings, [&](const ListEntry& each) { return phrase_in(each.text) != text; });
  uint64_t frequency = 0;
  for (const ListEntry& each : spellings) frequency += each.frequency;
  Json value = text_json(text);
  value["frequency"] = frequency;
  value.update(json_of(spellings));
  return value;
}

Json segments(const Question& asked) {
  const std::string text = asked.text("text");
  return json_list(segment_with_surprise(asked.model, text));
}

Json score(const Question& asked) {
  const std::string line = asked.text("text");
  return json_of(line, ScoreQueries(asked.model).answer(line));
}

Json complete(const Question& asked) {
  CompleteQueries queries(asked.model, asked.top(kUsualCandidates),
                          asked.count("words", 1, kMostWords));
  return json_of(queries.answer(asked.text("text")));
}

Json fill(const Question& asked) {
  FillQueries queries(asked.model, asked.top(kUsualCandidates));
  return json_of(queries.answer(asked.text("left"), asked.text("right")));
}

Json task_list(const Question& asked) {
  return json_list(tasks::TaskStore::open(asked.path).summaries());
}

}  // namespace

std::optional<std::string> answer(const Follower& follower, std::string_view name,
                                  const Parameters& parameters) {
  static const std::map<std::string_view, Json (*)(const Question&)> answers = {
      {"status", status},   {"model", summary},     {"census", census},
      {"longest", longest}, {"node", node},         {"categories", categories},
      {"phrases", phrases}, {"phrase", phrase},     {"segment", segments},
      {"score", score},     {"complete", complete}, {"fill", fill},
      {"tasks", task_list}};
  const auto found = answers.find(name);
  if (found == answers.end()) return std::nullopt;
  const std::shared_ptr<const PreparedModel> prepared = follower.latest();
  return dump(found->second({follower.path(), *prepared, prepared->model, parameters})) + '\n';
}

std::string overview_charts(const PreparedModel& prepared) {
  using namespace html;
  const ModelSummary model = inspect_model(prepared.model);
  std::string charts =
      learning_curve(model, "Learning curve", kMatchingUnit, &Performance::matching) +
      vocabulary_curve(model) + length_chart(prepared.census) + frequency_chart(prepared.census);
  if (!model.months.empty())
    charts += month_chart(model, "By month", kMatchingUnit, &MonthScore::matching);
  return R"(<div xmlns="http://www.w3.org/1999/xhtml" class="charts">)" + charts + "</div>";
}

std::string error_json(std::string_view message) { return dump({{"error", message}}) + '\n'; }

}  // namespace catena
