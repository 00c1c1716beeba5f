#include <format>

#include "store/error.h"
#include "tools/catlog/rows.h"
#include "tools/cli/input_options.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/stop_signals.h"
#include "tools/cli/tool.h"

namespace catena {
namespace {

bool names_files(const std::vector<std::string>& inputs) {
  return inputs.size() > 1 || std::filesystem::is_directory(inputs[0]);
}

void run_parse(const Tool& tool, const Model& model, LogSource log) {
  Progress progress(tool.quiet() || output_is_terminal());
  log.on_progress = [&](const InputProgress& done) {
    flush_output();
    progress.update(done);
  };
  parse_log(model, log, ParsedLinePrinter(tool.json(), names_files(log.source.files)));
}

void run_diff(const Tool& tool, const Model& model, LogSource log, bool fail_on_new) {
  Progress progress(tool.quiet());
  log.on_progress = [&](const InputProgress& done) { progress.update(done); };
  const std::vector<Finding> findings = diff_log(model, log);
  progress.clear();
  for (const Finding& finding : findings)
    print_finding(finding, tool.json(), names_files(log.source.files));
  flush_output();
  if (findings.empty()) tool.say("nothing is new, or far more or less frequent");
  const auto kinds = std::ranges::count(findings, Finding::Change::kNew, &Finding::change);
  if (fail_on_new && kinds > 0)
    throw Error("{} new {} of message; to accept a line as normal, teach it with cattrain", kinds,
                kinds == 1 ? "kind" : "kinds");
}

void run_watch(const Tool& tool, const WatchRequest& request) {
  catch_stop_signals();
  watch_log(request, {.on_finding =
                          [&](const Finding& finding) {
                            print_finding(finding, tool.json(), request.files.size() > 1);
                            flush_output();
                          },
                      .on_repeats =
                          [&](const Finding& finding) {
                            tool.say(std::format("{} times by now: {}", with_commas(finding.count),
                                                 finding.template_text));
                          },
                      .on_remark = [&](std::string_view remark) { tool.say(remark); },
                      .should_stop = stop_was_asked});
  die_of_stop_signal();
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catlog", "Reads logs with the patterns that cattrain --preset log has learned.",
            "  cattrain normal --preset log monday.log\n"
            "  catlog diff normal tuesday.log\n"
            "  catlog watch normal /var/log/app.log");
  std::string path;
  std::vector<std::string> inputs;
  InputOptions reading;
  bool fail_on_new = false, from_end = false;
  const auto verb = [&](const char* name, const char* summary, const char* examples) -> CLI::App& {
    CLI::App& app = tool.verb(name, summary, examples);
    app.add_option("MODEL", path, "The model's directory")->required();
    return app;
  };

  CLI::App& patterns = verb("patterns", "Lists the kinds of message, the most frequent first",
                            "  catlog patterns normal");
  CLI::App& parse = verb("parse", "Gives each line's pattern and values",
                         "  catlog parse normal today.log --json");
  CLI::App& diff = verb("diff", "Reports the kinds that are new, or far more or less frequent",
                        "  catlog diff normal today.log\n"
                        "  catlog diff normal app.jsonl --field msg\n"
                        "  make 2>&1 | catlog diff good-builds --fail-on-new");
  diff.add_flag("--fail-on-new", fail_on_new, "Exit with 1 if there is a new kind");
  for (CLI::App* app : {&parse, &diff}) {
    app->add_option("INPUT", inputs, "Standard input if none");
    add_input_options(*app, reading);
  }

  CLI::App& watch = verb("watch", "Follows files or a pipe, and reports each new kind once",
                         "  catlog watch normal /var/log/app.log --from-end\n"
                         "  journalctl -f | catlog watch normal");
  watch.add_option("FILE", inputs, "Followed through rotation; standard input if none");
  watch.add_flag("--from-end", from_end, "Pass over what the files hold already");
  watch
      .add_option("--field", reading.fields,
                  "The key of the message in a JSON log; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);

  return tool.run(argc, argv, [&] {
    if (inputs.empty()) inputs = {"-"};
    if (watch) return run_watch(tool, {path, inputs, reading.fields, from_end});
    const Model model(path);
    if (patterns) print_patterns(list_patterns(model), tool.json());
    if (parse) run_parse(tool, model, {{inputs}, reading});
    if (diff) run_diff(tool, model, {{inputs}, reading}, fail_on_new);
  });
}
