
#include <nlohmann/json.hpp>

#include <format>

#include "engine/input/text_input.h"
#include "engine/text/ascii.h"
#include "engine/upkeep/exchange/exchange.h"
#include "engine/upkeep/forget.h"
#include "engine/upkeep/merge/merge.h"
#include "engine/upkeep/verify.h"
#include "store/strings.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/tool.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

void run_verify(const Tool& tool, const std::string& model) {
  Progress progress(tool.quiet());
  const std::vector<std::string> problems =
      verify(model, [&](const InputProgress& done) { progress.update(done); });
  progress.clear();
  if (tool.json()) {
    print_json({{"ok", problems.empty()}, {"problems", problems}});
  } else if (problems.empty()) {
    print_line(printable(model) + ": ok");
  }
  flush_output();
  if (!problems.empty()) throw Error("{}", joined(problems, ". "));
}

void report(const Tool& tool, const Compaction& files, Json json, const std::string& line) {
  if (files.upgraded) tool.say(kUpgradeRemark);
  json["bytes_before"] = files.bytes_before;
  json["bytes_after"] = files.bytes_after;
  json["readers"] = files.readers;
  if (tool.json()) return print_json(json);
  print_line(printable(line));
  if (!files.readers.empty())
    print_line(std::format("the old files last until these reading processes end: {}",
                           joined(files.readers)));
}

void run_compact(const Tool& tool, const std::string& model) {
  Progress progress(tool.quiet());
  const Compaction files =
      compact(model, {}, [&](const InputProgress& done) { progress.update(done); });
  progress.clear();
  report(tool, files, Json::object(),
         std::format("{}: {} bytes, from {}", model, with_commas(files.bytes_after),
                     with_commas(files.bytes_before)));
}

// Read as the model reads what it learns. The space around it comes of typing or saving it.
std::string text_from_standard_input(const std::string& model, const InputOptions& options) {
  struct Collector : TextSink {
    void text(std::string_view piece) override { all += piece; }
    std::string all;
  } collector;
  read_text({}, MutableModel(Store::scratch(model)).reading(options), collector);
  return std::string(ascii::trimmed(collector.all));
}

void run_forget(const Tool& tool, const std::string& model, const std::string& text) {
  Progress progress(tool.quiet());
  const Forgotten gone =
      forget(model, text, [&](const InputProgress& done) { progress.update(done); });
  progress.clear();
  report(
      tool, gone.files,
      {{"categories", gone.categories},
       {"edges", gone.edges},
       {"counts", gone.counts},
       {"uncounted", gone.uncounted},
       {"longest_run", gone.longest_run},
       {"is_gone", gone.is_gone},
       {"task_rows", gone.tasks.rows},
       {"tasks_changed", gone.tasks.changed},
       {"tasks_removed", gone.tasks.removed}},
      std::format("{}: removed {} categories, {} edges and {} counted strings", model,
                  with_commas(gone.categories), with_commas(gone.edges), with_commas(gone.counts)));
  if (!tool.json())
    print_line(std::format("characters of it in a row that the model still predicts: {}",
                           gone.longest_run));
  if (!tool.json() && gone.uncounted && gone.tasks.rows == 0)
    print_line(
        "the model did not know this text as a whole: it was never learned, is gone already, or is "
        "spelled otherwise. Give one secret alone, and check its case, quotes and --encoding");
  if (!tool.json() && !gone.tasks.changed.empty())
    print_line(printable(std::format("removed {} rows of tasks, and changed these tasks: {}",
                                     with_commas(gone.tasks.rows), joined(gone.tasks.changed))));
  if (!tool.json() && !gone.tasks.removed.empty())
    print_line(printable("removed these tasks, which had too little left to learn from: " +
                         joined(gone.tasks.removed)));
  flush_output();
  if (!gone.is_gone)
    throw Error("{}: still predicts too much of the text; train a new model without it", model);
}

void run_merge(const Tool& tool, const std::vector<std::string>& models, const std::string& out,
               MergeOptions options) {
  Progress progress(tool.quiet());
  options.on_progress = [&](const InputProgress& done) { progress.update(done); };
  const HistoryPoint merged = merge_models(models, out, options);
  progress.clear();
  tool.json() ? print_json(json_of(merged)) : print_line(printable(out) + ": " + describe(merged));
}

void run_import(const Tool& tool, const std::string& file, const std::string& out) {
  Progress progress(tool.quiet());
  import_model(file, out, [&](const InputProgress& done) { progress.update(done); });
}

void report_new(const Tool& tool, const std::string& model) {
  tool.json() ? print_json({{"model", model}}) : print_line(printable(model) + ": written");
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catstore", "Looks after a model's files.",
            "  catstore verify model\n"
            "  catstore copy model backup\n"
            "  catstore import restored model.catena");
  std::string model, out, file, text = "-";
  InputOptions reading;
  const auto verb_on_model = [&](const char* name, const char* summary, const char* examples) {
    CLI::App& verb = tool.verb(name, summary, examples);
    verb.add_option("MODEL", model, "The model's directory")->required();
    return &verb;
  };

  const auto* verifying = verb_on_model("verify", "Check every checksum and every invariant",
                                        "  catstore verify model");
  const auto* compacting =
      verb_on_model("compact", "Give unused space back", "  catstore compact model");
  auto* forgetting =
      verb_on_model("forget", "Remove a text that should never have been learned",
                    "  catstore forget model hunter2\n  catstore forget model < secret.txt");
  forgetting->add_option("TEXT", text,
                         "If absent or -, standard input, which keeps it out of your history");
  forgetting
      ->add_option("--encoding", reading.encoding, "Of standard input, such as latin1 [UTF-8]")
      ->type_name("NAME");
  auto* copying = verb_on_model("copy", "Copy the latest checkpoint, even during training",
                                "  catstore copy model backup");
  copying->add_option("OUT", out, "The new model's directory")->required();
  CLI::App& importing = tool.verb("import", "Restore a model from a file that catexport wrote",
                                  "  catstore import restored model.catena");
  importing.add_option("OUT", out, "The new model's directory")->required();
  importing.add_option("FILE", file, "The export; - for standard input")->required();
  std::vector<std::string> models;
  MergeOptions merge;
  CLI::App& merging = tool.verb("merge", "Join models that learned shards over one vocabulary",
                                "  cattrain words sample.txt\n"
                                "  cattrain a --vocabulary-from words a.txt\n"
                                "  cattrain b --vocabulary-from words b.txt\n"
                                "  catstore merge model a b");
  merging.add_option("OUT", out, "The new model's directory")->required();
  merging.add_option("MODEL", models, "The models, which are not changed")->required();
  merging.add_option("--memory", merge.memory, "The new model's budget [the models' largest]")
      ->type_name("SIZE");
  merging.add_flag("--allow-repeats", merge.allow_repeats,
                   "Merge models that learned the same text, and so count it again");

  return tool.run(argc, argv, [&] {
    if (merging) return run_merge(tool, models, out, merge);
    if (*verifying) return run_verify(tool, model);
    if (*compacting) return run_compact(tool, model);
    if (*forgetting)
      return run_forget(tool, model, text != "-" ? text : text_from_standard_input(model, reading));
    *copying ? copy_model(model, out) : run_import(tool, file, out);
    report_new(tool, out);
  });
}
