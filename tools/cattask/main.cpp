
#include <map>

#include "engine/text/numbers.h"
#include "store/strings.h"
#include "tools/cattask/verbs.h"
#include "tools/cli/input_options.h"
#include "tools/cli/tool.h"

namespace {

using namespace catena;

template <class Value>
void add_choice(CLI::App& verb, const std::string& name, std::optional<Value>& value,
                const std::map<std::string, Value>& choices, const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto set = [&value, choices](const std::string& chosen) { value = choices.at(chosen); };
  verb.add_option_function<std::string>(name, set, help)
      ->check(CLI::IsMember(names))
      ->option_text(joined(names, "|"));
}

// An option that takes one value each time, so that it does not swallow the files after it.
CLI::Option* add_list(CLI::App& verb, const std::string& name, std::vector<std::string>& values,
                      const std::string& type, const std::string& help) {
  return verb.add_option(name, values, help)->allow_extra_args(false)->option_text(type);
}

void add_reading(CLI::App& verb, tasks::ReadOptions& reading) {
  add_record_options(verb, reading.input, "A column or key that holds the text to classify");
  verb.add_option("--label", reading.label, "The one with the label [label, class or target]")
      ->type_name("NAME")
      ->group("Input");
  verb.add_flag("--decimal-comma", reading.decimal_comma, "In tables, 1,5 is one and a half")
      ->group("Input");
}

void add_learning(CLI::App& verb, TaskRequest& request) {
  using tasks::KernelType, tasks::Transfer;
  tasks::TaskOptions& options = request.options;
  const std::map<std::string, bool> yes_or_no{{"yes", true}, {"no", false}};
  add_choice(verb, "--transfer", options.transfer,
             {{"auto", Transfer::automatic},
              {"none", Transfer::none},
              {"selective", Transfer::selective},
              {"whole", Transfer::whole}},
             "How to learn from the stored tasks [auto]");
  add_list(verb, "--sources", options.sources, "TASK,...", "Draw on these tasks only")
      ->delimiter(',');
  verb.add_option("--divergence", options.divergence,
                  "Selective transfer takes sources below this KL divergence [0.4]");
  add_choice(verb, "--kernel", options.settings.kernel,
             {{"linear", KernelType::linear}, {"rbf", KernelType::rbf}},
             "The kernel [linear for text and sparse rows, otherwise rbf]");
  verb.add_option("--cost", options.settings.cost, "C, as in libsvm [chosen from the rows]");
  verb.add_option("--gamma", options.settings.gamma, "The RBF kernel's γ [chosen from the rows]");
  add_choice(verb, "--scale", options.settings.scale, yes_or_no,
             "Standardise the columns [if it helps; no with --cost or --gamma]");
  add_choice(verb, "--balance", options.settings.balance, yes_or_no,
             "Let small classes count as much as large ones [yes; no with --cost]");
  add_options(verb, {{"cache", "SIZE", "Memory for kernel rows [1G]", [&](std::string_view text) {
                        request.solver.cache_bytes = parse_size("--cache", text, 0);
                      }}});
  verb.add_flag("--replace", request.replace, "Replace a stored task of the same name");

  tasks::ReadOptions& reading = request.reading;
  add_reading(verb, reading);
  verb.add_option("--positive", reading.positive,
                  "Learn this label against all others; rows may then have several")
      ->type_name("LABEL")
      ->group("Input");
  add_list(verb, "--ignore", reading.ignore, "NAME,...", "Columns that are no features")
      ->delimiter(',')
      ->group("Input");
  add_list(verb, "--with", reading.beside_text, "NAME,...",
           "Columns to learn from beside the text of --field, or beside the column \"text\"")
      ->delimiter(',')
      ->group("Input");
  add_list(verb, "--categorical", reading.choices, "NAME,...",
           "Columns whose values are names, not numbers")
      ->delimiter(',')
      ->group("Input");
}

}  // namespace

int main(int argc, char** argv) {
  Tool tool("cattask",
            "Classifiers that learn from the ones before them. They read LIBSVM files, CSV, TSV,\n"
            "JSON Lines and fastText's __label__ lines.",
            "  cattask learn model spam mail.csv --field body --label kind\n"
            "  cattask predict model spam new.csv");
  TaskRequest request;
  void (*job)(const TaskRequest&) = nullptr;
  const auto verb = [&](const char* name, void (*run)(const TaskRequest&), const char* summary,
                        const char* examples) -> CLI::App& {
    CLI::App& app = tool.verb(name, summary, examples);
    app.add_option("MODEL", request.model, "The model's directory")->required();
    app.callback([&job, run] { job = run; });
    return app;
  };
  const auto on_files = [&](CLI::App& app) -> CLI::App& {
    app.add_option("TASK", request.task, "The task's name")->required();
    app.add_option("FILE", request.files, "Standard input if none");
    return app;
  };

  CLI::App& learn = on_files(verb("learn", run_learn, "Learns a task; creates MODEL if need be",
                                  "  cattask learn model iris iris.csv --label species\n"
                                  "  cattask learn model iris more.csv --add\n"
                                  "  cattask learn model shirt shirt.svm --cost 10 --gamma 0.01"));
  add_learning(learn, request);
  learn.add_flag("--add", request.add, "Add these rows to a stored task")->excludes("--replace");

  CLI::App& restore = verb("restore", run_restore, "Brings back the rows that a task has set aside",
                           "  cattask restore model iris --undo 2");
  restore.add_option("TASK", request.task, "The task's name")->required();
  restore
      .add_option("--undo", request.undone,
                  "Set this batch of rows aside, and bring back only those that it displaced")
      ->type_name("BATCH");

  CLI::App& predict =
      on_files(verb("predict", run_predict, "Prints a label for each row",
                    "  echo 'Wheat exports rose' | cattask predict model topic --explain\n"
                    "  cattask predict model topic new.csv --id-field id --top 3"));
  predict.add_flag("--explain", request.view.evidence, "Show the features that decided each label");
  predict
      .add_option("--top", request.view.top,
                  "Show the N most probable labels, with their probabilities")
      ->check(CLI::Range(size_t{1}, tasks::kMostClasses).description(""))
      ->type_name("N");
  predict
      .add_option("--min-probability", request.view.least_probability,
                  "Give no label where its probability is below P")
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->type_name("P");
  predict
      .add_option("--id-field", request.reading.id_field,
                  "Print this column or key with each label")
      ->type_name("NAME")
      ->group("Input");
  add_reading(predict, request.reading);

  add_reading(on_files(verb("eval", run_eval, "Scores a task on labelled rows",
                            "  cattask eval model iris held-out.csv")),
              request.reading);

  verb("list", run_list, "Lists the tasks, or describes those named", "  cattask list model")
      .add_option("TASK", request.names, "All if none");
  verb("remove", run_remove, "Removes tasks; those that borrowed from them keep their answers",
       "  cattask remove model iris")
      .add_option("TASK", request.names, "The tasks' names")
      ->required();

  CLI::App& lifelong = verb("lifelong", run_lifelong,
                            "Learns a task from each file in turn, and measures the transfer",
                            "  cattask lifelong model grain.txt corn.txt wheat.txt");
  lifelong.add_option("FILE", request.files, "Each names its task, up to its last dot")->required();
  add_list(lifelong, "--test", request.tests, "FILE",
           "Test rows, once for each task [hold out a third of each file]");
  lifelong.add_option("--seed", request.seed,
                      "Picks the rows held out and those of each curve [1]");
  add_learning(lifelong, request);

  return tool.run(argc, argv, [&] {
    request.json = tool.json();
    request.quiet = tool.quiet();
    request.say = [&](std::string_view remark) { tool.say(remark); };
    job(request);
  });
}
