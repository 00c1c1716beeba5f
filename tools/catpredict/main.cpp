#include "engine/prediction/limits.h"
#include "store/error.h"
#include "tools/catpredict/verbs.h"
#include "tools/cli/tool.h"

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catpredict", "Puts a model to work on text.",
            "  catpredict complete model 'Sir Tho'\n"
            "  catpredict fill model --left 'I am very ' --right ' to see you'\n"
            "  tail -f app.log | catpredict score model --threshold 3");
  std::string path;
  PredictRequest request;
  const auto verb = [&](const char* name, const char* summary, const char* examples) -> CLI::App& {
    CLI::App& app = tool.verb(name, summary, examples);
    app.add_option("MODEL", path, "The model's directory")->required();
    return app;
  };

  CLI::App& segment = verb("segment", "Prints a text's categories, one a line",
                           "  echo 'Sir Thomas' | catpredict segment model --json");

  CLI::App& fill =
      verb("fill", "Predicts what is missing between two texts",
           "  catpredict fill model --left 'I am very ' --right ' to see you'\n"
           R"(  echo '{"left": "Sir ", "right": " was"}' | catpredict fill model --json)");
  fill.add_option("--left", request.left, "The text before the gap");
  fill.add_option("--right", request.right,
                  "The text after it. With neither, queries are JSON Lines on standard input");

  CLI::App& complete = verb("complete", "Continues a text to the end of a word",
                            "  catpredict complete model 'Sir Tho'\n"
                            "  catpredict complete model 'find . -' --words 3\n"
                            "  catpredict complete model --json < prefixes.txt");
  complete.add_option("TEXT", request.left, "The prefix; one a line on standard input if none");
  complete.add_option("--words", request.words, "Words to finish [1]")
      ->check(CLI::Range(1U, kMostWords));

  CLI::App& score = verb("score", "Says how surprising each line or record is, and where",
                         "  catpredict score model today.log --top 20\n"
                         "  tail -f app.log | catpredict score model --threshold 3");
  score.add_option("--threshold", request.threshold, "Print only lines with at least this novelty");
  score
      .add_option("--top", request.oddest,
                  "Print only the N oddest lines, once the input has ended")
      ->check(CLI::Range(1U, UINT32_MAX));

  CLI::App& filter =
      verb("filter", "Prints the lines or records that fit the model, unchanged",
           "  catpredict filter model crawl.jsonl --field text --keep 30% > best.jsonl\n"
           "  catpredict filter model lines.txt --min-bits 1 --max-bits 3");
  add_options(filter, filter_options(request.filter));

  CLI::App& which = tool.verb("which", "Names the model that fits each line or record best",
                              "  catpredict which --model english --model german lines.txt");
  which.add_option("--model", request.models, "A model to choose among; give it once for each")
      ->required()
      ->allow_extra_args(false)
      ->type_name("MODEL");

  RecordsRequest& records = request.filter.records;
  for (CLI::App* app : {&score, &which}) {
    app->add_option("--per", request.per,
                    app == &score ? "What to score [line]" : "What to judge [record]")
        ->check(CLI::IsMember({"line", "record"}));
    add_options(*app, records_options(records));
  }
  add_options(segment, input_options(records.reading));

  for (CLI::App* app : {&fill, &complete})
    app->add_option("--top", request.top, "Candidates to give, at most [5]")
        ->check(CLI::Range(1U, kMostCandidates));
  for (CLI::App* app : {&segment, &score, &filter, &which})
    app->add_option("INPUT", request.inputs, "Standard input if none");

  return tool.run(argc, argv, [&] {
    request.json = tool.json();
    request.quiet = tool.quiet();
    records.reading.remark = remarks_for(*tool.app().get_subcommands().front());
    if (which) return run_which(request);
    const bool per_record =
        request.per == "record" || (request.per.empty() && !records.id_field.empty());
    if (!per_record && !records.id_field.empty()) throw UsageError("--id-field needs --per record");
    if (per_record && score.count("--top") + score.count("--threshold") > 0)
      throw UsageError(
          "--top and --threshold choose lines; to choose records, use catpredict filter");
    const Model model(path);
    if (filter) tool.say(run_filter(model, request));
    if (segment) run_segment(model, request);
    if (fill) run_fill(model, request);
    if (complete) run_complete(model, request);
    if (score) per_record ? run_score_records(model, request) : run_score(model, request);
  });
}
