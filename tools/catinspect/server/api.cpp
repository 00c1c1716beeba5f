#include "tools/catinspect/server/api.h"

#include <nlohmann/json.hpp>

#include "engine/tasks/storage/task_store.h"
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
  ListQuery list() const { return {.containing = text("search"), .top = top(kUsualEntries)}; }

  const std::string& path;
  const Edition& edition;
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
          {"edition", asked.edition.number},
          {"byte_counts", asked.model.settings().order > 0},
          {"phrases", asked.edition.phrases.has_value()}};
}

Json summary(const Question& asked) { return json_of(inspect_model(asked.model)); }
Json census(const Question& asked) { return json_of(asked.edition.census); }
Json longest(const Question& asked) { return json_of(asked.edition.longest); }

Json node(const Question& asked) {
  return json_of(inspect_node(asked.model, asked.text("text"), asked.top(kUsualEntries)));
}

Json categories(const Question& asked) {
  return json_of(list_categories(asked.model, asked.edition.index, asked.list()));
}

Json phrases(const Question& asked) {
  require_phrases(asked.model);
  return json_of(select_phrases(*asked.edition.phrases, asked.list()));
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
      {"status", status}, {"model", summary},         {"census", census},   {"longest", longest},
      {"node", node},     {"categories", categories}, {"phrases", phrases}, {"segment", segments},
      {"score", score},   {"complete", complete},     {"fill", fill},       {"tasks", task_list}};
  const auto found = answers.find(name);
  if (found == answers.end()) return std::nullopt;
  const std::shared_ptr<const Edition> edition = follower.latest();
  return dump(found->second({follower.path(), *edition, edition->model, parameters})) + '\n';
}

std::string error_json(std::string_view message) { return dump({{"error", message}}) + '\n'; }

}  // namespace catena
