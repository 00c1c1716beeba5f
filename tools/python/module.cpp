// catena._native, for the package around it alone. Texts and paths come in as bytes.
#include <pybind11/stl.h>

#include <bit>

#include "engine/api/filter.h"
#include "engine/api/train.h"
#include "store/error.h"
#include "store/names.h"
#include "tools/cli/log_views.h"
#include "tools/cli/task_views.h"
#include "tools/cli/views.h"
#include "tools/python/conversion.h"
#include "tools/python/fitted.h"
#include "tools/python/gil.h"

namespace catena {
namespace {

using Texts = std::vector<std::string>;
using Released = py::call_guard<WithoutGil>;

// Lets Python handle Ctrl-C while a job runs without the GIL.
Watch watch_signals(py::handle on_progress = Py_None) {
  return Watch([on_progress](const InputProgress& progress) {
    const WithGilAgain gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!on_progress.is_none())
      gil.call(on_progress, py::make_tuple(progress.done, progress.total));
  });
}

// What the tools would remark on standard error about an input.
void warn(const std::string& remark) {
  const WithGilAgain gil;
  gil.call(py::module_::import("warnings").attr("warn"),
           py::make_tuple(to_str(remark, "backslashreplace"), py::none(), 2));
}

TextSource source_of(const Texts& files, py::handle feed) {
  if (feed.is_none()) return {files};
  return {files, [feed] { return WithGilAgain().call(feed, py::tuple()).cast<Texts>(); }};
}

Json train_model(const std::string& path, const Texts& files, py::handle feed,
                 const OptionValues& options, py::handle on_progress) {
  TrainRequest request{path, source_of(files, feed)};
  std::vector<Option> known = training_options(request.plan, request.settings);
  known.push_back(threads_option(request.plan.threads));
  set_options(known, options);
  request.plan.reading.remark = warn;

  // Python's code runs in should_stop, whose exceptions wait for a checkpoint.
  Watch watch = watch_signals(on_progress);
  InputProgress progress;
  const TrainResult trained =
      train(request, {.on_progress = [&](const InputProgress& now, const auto&) { progress = now; },
                      .should_stop =
                          [&] {
                            watch(progress);
                            return false;
                          }});
  Json result = json_of(trained.point);
  result["skipped_bytes"] = trained.skipped_bytes;
  return result;
}

// `adapting` is the path of the model if it is to adapt, and otherwise empty.
Json evaluate_model(const Model& model, const Texts& files, py::handle feed,
                    const OptionValues& options, const std::string& adapting,
                    py::handle on_progress) {
  EvaluateRequest request{source_of(files, feed)};
  set_options(evaluation_options(request), options);
  request.reading.remark = warn;
  if (!adapting.empty()) request.adapt = adapting;
  return json_of(evaluate(model, request, watch_signals(on_progress)));
}

Json inspect(const Model& model, const std::optional<std::string>& text, int64_t top) {
  return text ? json_of(inspect_node(model, *text, top)) : json_of(inspect_model(model));
}

Json list(const Model& model, bool phrases, const std::string& containing, const std::string& by,
          uint64_t min_frequency, int64_t top) {
  const ListQuery query = list_query(containing, by, min_frequency, top);
  return phrases ? json_of(telling_phrases(model, query)) : json_of(list_categories(model, query));
}

template <class Answer>
Json answer_each(size_t count, const Answer& answer) {
  Watch watch = watch_signals();
  Json answers = Json::array();
  for (size_t i = 0; i < count; ++i, watch()) answers.push_back(answer(i));
  return answers;
}

// `sides` holds each gap's left and right in turn.
Json fill(const Model& model, const Texts& sides, int64_t top) {
  FillQueries queries(model, top);
  return answer_each(sides.size() / 2, [&](size_t i) -> Json {
    return std::move(json_of(queries.answer(sides[2 * i], sides[2 * i + 1]))["candidates"]);
  });
}

Json complete(const Model& model, const Texts& prefixes, int64_t top, int64_t words) {
  CompleteQueries queries(model, top, words);
  return answer_each(prefixes.size(), [&](size_t i) -> Json {
    return std::move(json_of(queries.answer(prefixes[i]))["candidates"]);
  });
}

Json score(const Model& model, const Texts& lines) {
  const ScoreQueries queries(model);
  return answer_each(lines.size(),
                     [&](size_t i) { return json_of(lines[i], queries.answer(lines[i])); });
}

// `names` are those of the models, if the best is to be named.
Json score_each_record(const std::vector<const Model*>& models, const Texts& names,
                       const Texts& files, py::handle feed, const OptionValues& options,
                       py::handle on_progress) {
  RecordsRequest request{source_of(files, feed)};
  set_options(records_options(request), options);
  request.reading.remark = warn;
  Json rows = Json::array();
  score_records(
      models, request, [&](const ScoredRecord& record) { rows.push_back(json_of(record, names)); },
      watch_signals(on_progress));
  return rows;
}

Json filter(const Model& model, const Texts& files, py::handle write, const OptionValues& options,
            py::handle on_progress) {
  FilterRequest request{{{files}}};
  set_options(filter_options(request), options);
  request.records.reading.remark = warn;
  std::string kept;
  const auto flush = [&] {
    const WithGilAgain gil;
    gil.call(write, py::make_tuple(py::bytes(std::exchange(kept, {}))));
  };
  const auto gather = [&](std::string_view source) {
    if (kept.append(source).size() > 1 << 16) flush();
  };
  FilterResult result;
  try {
    result = filter_records(model, request, gather, watch_signals(on_progress));
  } catch (const Error&) {
    flush();
    throw;
  }
  flush();
  return {{"records", result.records},
          {"kept", result.kept},
          {"empty", result.empty},
          {"repetitive", result.repetitive}};
}

// Tokens, and for each text where its tokens end.
struct Segments : Segmenter {
  Segments(const Model& model, const Texts& texts)
      : Segmenter(model, [this](std::span<const Token> more, std::string_view /*text*/) {
          tokens.insert(tokens.end(), more.begin(), more.end());
        }) {
    const WithoutGil released;
    InputProgress progress;
    for (const std::string& text : texts) {
      read_one_text(text, progress, *this);
      ends.push_back(tokens.size());
    }
  }
  void tick(const InputProgress& /*progress*/) final { watch(); }

  Watch watch = watch_signals();
  std::vector<Token> tokens;
  std::vector<size_t> ends;
};

// Making strings costs more than segmenting, so a category's occurrences share one.
py::list segment_each(const Model& model, const Texts& texts) {
  const Segments found(model, texts);
  std::vector<std::pair<CategoryId, py::object>> recent(
      std::bit_ceil(std::min<size_t>(found.tokens.size(), 1 << 17)));
  py::list lists;
  for (size_t i = 0, first = 0; i < texts.size(); first = found.ends[i++]) {
    std::string_view text = texts[i];
    const py::list list(found.ends[i] - first);
    for (size_t at = first; at < found.ends[i]; text.remove_prefix(found.tokens[at++].bytes)) {
      const Token token = found.tokens[at];
      auto& [id, str] = recent[static_cast<size_t>(token.category) & (recent.size() - 1)];
      if (!str || id != token.category || id == kNoCategory)
        str = to_str(text.substr(0, token.bytes));
      id = token.category;
      PyList_SET_ITEM(list.ptr(), at - first, str.inc_ref().ptr());
    }
    lists.append(list);
  }
  return lists;
}

template <class Value>
std::span<const Value> values_in(const py::buffer& array) {
  const py::buffer_info info = array.request();
  return {static_cast<const Value*>(info.ptr), info.size * info.itemsize / sizeof(Value)};
}

Rows rows_of(size_t count, Texts texts, Texts names, const py::buffer& values,
             const py::buffer& columns, const py::buffer& starts, Texts categorical) {
  return {count,
          std::move(texts),
          std::move(names),
          values_in<float>(values),
          values_in<int64_t>(columns),
          values_in<int64_t>(starts),
          std::move(categorical)};
}

template <class Value>
std::optional<Value> value_of(const char* option, const py::dict& given) try {
  return given[option].cast<std::optional<Value>>();
} catch (const py::cast_error&) {
  throw UsageError("{} cannot be {}", option, std::string(py::repr(given[option])));
}

template <class Value>
std::optional<Value> named(const char* option, const py::dict& given,
                           std::initializer_list<Value> values) {
  if (given[option].is_none()) return std::nullopt;
  const std::string name = py::str(given[option]);
  std::string names;
  for (const Value value : values) {
    if (name_of(value) == name) return value;
    names.append(names.empty() ? "" : ", ").append(name_of(value));
  }
  throw UsageError("{} takes one of {}, not '{}'", option, names, name);
}

std::unique_ptr<Fitted> fit(const std::string& model, const std::string& name, const Rows& rows,
                            const Texts& labels, const py::dict& given, const Fitted* earlier) {
  using tasks::KernelType, tasks::Transfer;
  const tasks::TaskOptions options{
      {named("kernel", given, {KernelType::linear, KernelType::rbf}),
       value_of<double>("cost", given), value_of<double>("gamma", given),
       value_of<bool>("scale", given), value_of<bool>("balance", given)},
      named("transfer", given,
            {Transfer::automatic, Transfer::none, Transfer::selective, Transfer::whole}),
      value_of<double>("divergence", given),
      value_of<Texts>("sources", given).value_or(Texts())};
  const WithoutGil released;
  return std::make_unique<Fitted>(model, name, rows, labels, options, earlier, watch_signals());
}

// For each row, as doubles: its class, every class's score, and every class's probability.
py::bytes predict(const Fitted& task, const Rows& rows) {
  std::vector<double> table;
  {
    const WithoutGil released;
    task.predict(rows, 0, watch_signals(), [&](const tasks::Prediction& each) {
      table.push_back(each.label);
      table.insert(table.end(), each.class_scores.begin(), each.class_scores.end());
      table.append_range(each.probabilities);
    });
  }
  return {reinterpret_cast<const char*>(table.data()), table.size() * sizeof(double)};
}

Json explain(const Fitted& task, const Rows& rows, int64_t top) {
  Json answers = Json::array();
  task.predict(rows, checked_count("top", top), watch_signals(),
               [&](const tasks::Prediction& each) {
                 answers.push_back(json_of(each, task.summary().classes, {.evidence = true}));
               });
  return answers;
}

Json describe_task(const Fitted& task) {
  const tasks::Layout& layout = task.summary().layout;
  return {{"summary", json_of(task.learned())},
          {"numbers", layout.numbers},
          {"choices", layout.choices},
          {"texts", layout.texts},
          {"highest_index", task.summary().highest_index}};
}

std::vector<uint32_t> class_ids(const Fitted& task, const Texts& labels) {
  tasks::Classes classes = task.summary().classes;
  std::vector<uint32_t> ids(labels.size());
  for (size_t i = 0; i < labels.size(); ++i) ids[i] = classes.id(labels[i]);
  return ids;
}

py::list pack(const Fitted& task) {
  py::list parts;
  for (const std::string& part : task.pack()) parts.append(py::bytes(part));
  return parts;
}

template <class Items>
Json json_of_each(const Items& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(json_of(item));
  return list;
}

LogSource log_of(const Texts& files, py::handle feed, const OptionValues& options) {
  LogSource log{source_of(files, feed), {}, watch_signals()};
  set_options(input_options(log.reading), options);
  log.reading.remark = warn;
  return log;
}

Json parse(const Model& model, const Texts& files, py::handle feed, const OptionValues& options) {
  Json lines = Json::array();
  parse_log(model, log_of(files, feed, options), [&](const ParsedLine& line) {
    lines.push_back({{"file", line.file},
                     {"line", line.number},
                     {"pattern", line.pattern != 0 ? Json(line.pattern) : Json()},
                     {"template", line.template_text},
                     {"values", Texts(line.values.begin(), line.values.end())},
                     {"known", line.pattern != 0}});
  });
  return lines;
}

Json diff(const Model& model, const Texts& files, py::handle feed, const OptionValues& options) {
  return json_of_each(diff_log(model, log_of(files, feed, options)));
}

void watch_files(const std::string& model, const Texts& files, const Texts& fields, bool from_end,
                 py::handle on_finding, py::handle should_stop) {
  const auto pass_on = [&](const Finding& finding) {
    WithGilAgain().call(on_finding, py::make_tuple(json_of(finding)));
  };
  watch_log({model, files, fields, from_end},
            {pass_on, pass_on, [](std::string_view remark) { warn(std::string(remark)); },
             [&] { return WithGilAgain().call(should_stop, py::tuple()).cast<bool>(); }});
}

void translate(std::exception_ptr thrown) {
  const auto raise = [](const char* type, const std::exception& error) {
    PyErr_SetObject(py::module_::import("catena.errors").attr(type).ptr(),
                    to_str(error.what(), "backslashreplace").ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const Error& error) {
    raise("Error", error);
  } catch (const std::filesystem::filesystem_error& error) {
    raise("Error", error);
  }
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  spell_names_for(FrontEnd::kPython);
  module.attr("version") = CATENA_VERSION;
  py::register_local_exception_translator(translate);
  module.def("train", train_model, Released());
  module.def("score_records", score_each_record, Released());

  py::class_<Model>(module, "Model")
      .def(py::init([](const std::string& path) {
        const WithoutGil released;
        return std::make_unique<Model>(path);
      }))
      .def("evaluate", evaluate_model, Released())
      .def("inspect", inspect, Released())
      .def("listing", list, Released())
      .def("filter", filter, Released())
      .def("segment", segment_each)
      .def("fill", fill, Released())
      .def("complete", complete, Released())
      .def("score", score, Released())
      .def(
          "patterns", [](const Model& model) { return json_of_each(list_patterns(model)); },
          Released())
      .def("parse", parse, Released())
      .def("diff", diff, Released());

  module.def("watch", watch_files, Released());

  py::class_<Rows>(module, "Rows")
      .def(py::init(&rows_of), py::keep_alive<1, 5>(), py::keep_alive<1, 6>(),
           py::keep_alive<1, 7>());

  py::class_<Fitted>(module, "Fitted")
      .def("describe", describe_task)
      .def("class_ids", class_ids)
      .def("predict", predict)
      .def("explain", explain, Released())
      .def("save", &Fitted::save, Released())
      .def(py::pickle(&pack, [](const py::list& parts) {
        return std::make_unique<Fitted>(parts.cast<Texts>());
      }));
  module.def("fit", fit);
  module.def(
      "load",
      [](const std::string& model, const std::string& name) {
        return std::make_unique<Fitted>(model, name);
      },
      Released());
}

}  // namespace catena
