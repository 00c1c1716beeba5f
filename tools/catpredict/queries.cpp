#include <nlohmann/json.hpp>

#include <format>

#include "engine/input/line_sink.h"
#include "tools/catpredict/verbs.h"
#include "tools/cli/views.h"
#include "tools/cli/watched_sink.h"

namespace catena {
namespace {

// One answer for people: a row a candidate.
void print_rows(const Json& answer) {
  for (const Json& candidate : answer["candidates"])
    print_line(std::format("{:6.3f}  {}", candidate["score"].get<double>(),
                           in_quotes(candidate["text"].get<std::string>())));
}

// One of many answers: exactly one line, so that it can be paired with its query.
void print_answer(const Json& answer, bool json) {
  if (json) return print_json(answer);
  std::string line;
  for (const Json& candidate : answer["candidates"])
    line += (line.empty() ? "" : "\t") + printable(candidate["text"].get<std::string>());
  print_line(line);
}

// Whoever keeps the tool open must get an answer even to a bad query, so errors wait for the end.
void answer_each_line(const Model& model, const PredictRequest& request,
                      const std::function<Json(std::string_view)>& answer) {
  std::string first_error;
  LineSink lines([&](std::string_view line, const Document& document, uint64_t number) {
    Json reply;
    try {
      reply = answer(line);
    } catch (const UsageError& error) {
      reply = {{"candidates", Json::array()}, {"error", error.what()}};
      if (first_error.empty())
        first_error = std::format("{}, line {}: {}", document.file, number, error.what());
    }
    print_answer(reply, request.json);
  });
  read_watched({}, model.reading(request.filter.records.reading), lines, true);
  if (!first_error.empty()) throw Error("{}", first_error);
}

std::string side_of(const Json& query, const char* side) {
  if (!query.is_object() || !(query.contains("left") || query.contains("right")))
    throw UsageError(R"(a query is a JSON object such as {{"left": "Sir ", "right": " was"}})");
  if (!query.contains(side) || query[side].is_null()) return {};
  if (!query[side].is_string()) throw UsageError("\"{}\" must be a string", side);
  return query[side];
}

}  // namespace

void run_fill(const Model& model, const PredictRequest& request) {
  FillQueries queries(model, request.top);
  if (request.left || request.right) {
    const Json answer =
        json_of(queries.answer(request.left.value_or(""), request.right.value_or("")));
    return request.json ? print_json(answer) : print_rows(answer);
  }
  answer_each_line(model, request, [&](std::string_view line) {
    if (line.find_first_not_of(" \t") == line.npos) return json_of(std::span<const Candidate>());
    const Json query = Json::parse(line, nullptr, false);
    return json_of(queries.answer(side_of(query, "left"), side_of(query, "right")));
  });
}

void run_complete(const Model& model, const PredictRequest& request) {
  CompleteQueries queries(model, request.top, request.words);
  const auto answer = [&](std::string_view prefix) { return json_of(queries.answer(prefix)); };
  if (!request.left) return answer_each_line(model, request, answer);
  request.json ? print_json(answer(*request.left)) : print_rows(answer(*request.left));
}

}  // namespace catena
