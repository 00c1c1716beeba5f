#include "tools/catinspect/server/api.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "engine/prediction/limits.h"
#include "engine/tasks/storage/task_store.h"
#include "store/error.h"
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
    if (!parameters.contains(name)) return usual;
    const std::string digits = text(name);
    uint32_t value = 0;
    const char* const end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end || value < 1 || value > most)
      throw UsageError("{} takes a whole number from 1 to {}, not '{}'", name, most, digits);
    return value;
  }

  uint32_t top(uint32_t usual) const { return count("top", usual, kMostCandidates); }
  ListQuery list() const { return {.containing = text("search"), .top = top(10)}; }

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

Json summary(const Question& asked) { return json_of(asked.model); }
Json census(const Question& asked) { return json_of(asked.edition.census); }
Json longest(const Question& asked) { return json_of(asked.edition.longest); }

Json node(const Question& asked) {
  return json_of(report_node(asked.model, asked.text("text"), asked.top(10)));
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
  require_counts(asked.model, "scoring");
  const std::string line = asked.text("text");
  return json_of(line, score_line(asked.model, line));
}

Json complete(const Question& asked) {
  require_counts(asked.model, "completion");
  return json_of(
      Completer(asked.model)
          .complete(asked.text("text"), {asked.top(5), asked.count("words", 1, kMostWords)}));
}

Json fill(const Question& asked) {
  return json_of(
      GapFiller(asked.model).fill(asked.text("left"), asked.text("right"), asked.top(5)));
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
