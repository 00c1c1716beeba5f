#include "engine/api/logs.h"

#include <algorithm>

#include "engine/concepts/log_comparison.h"
#include "engine/input/line_sink.h"
#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

void read_lines(const Model& model, const LogSource& log, const LineSink::Receiver& receiver) {
  check_source(log.source, log.reading);
  LineSink lines(receiver);
  WatchedSink sink(lines, log.on_progress ? log.on_progress : [](const InputProgress&) {});
  if (log.source.texts) {
    const auto whole_lines = [&] {
      std::vector<std::string> texts = log.source.texts();
      for (std::string& text : texts)
        if (!text.ends_with('\n')) text += '\n';
      return texts;
    };
    return read_texts(whole_lines, sink);
  }
  const InputOptions reading = model.reading(log.reading);
  check_inputs(log.source.files, reading);
  read_text(log.source.files, reading, sink);
}

}  // namespace

const PatternTable& patterns_of(const Model& model) {
  if (!model.settings().learns_patterns())
    throw Error("the model has no patterns, since its preset is {}; make one with {} and {}",
                model.settings().preset, command_name("train"), option_name("preset", "log"));
  return model.records().patterns;
}

std::vector<PatternSummary> list_patterns(const Model& model) {
  const PatternTable& table = patterns_of(model);
  std::vector<PatternSummary> patterns;
  for (const PatternRef ref : table.all())
    patterns.push_back({table[ref].id, table.template_text(ref), table[ref].counts.lines,
                        std::string(table.example(ref))});
  std::ranges::stable_sort(patterns, std::greater(), &PatternSummary::count);
  return patterns;
}

void parse_log(const Model& model, const LogSource& log,
               const std::function<void(const ParsedLine&)>& each) {
  PatternMatcher matcher(patterns_of(model));
  LogLine line;
  std::vector<std::string_view> values;
  read_lines(model, log, [&](std::string_view text, const Document& document, uint64_t number) {
    line.assign(text);
    const LineMatch& match = matcher.match(line);
    values.resize(match.slots.size());
    for (size_t slot = 0; slot < values.size(); ++slot) values[slot] = match.value(line, slot);
    const uint64_t id = match.pattern == kNoPattern ? 0 : matcher.table()[match.pattern].id;
    each({document.file, number, id, match.text, values});
  });
}

std::vector<Finding> diff_log(const Model& model, const LogSource& log) {
  LogComparison comparison(patterns_of(model));
  LogEvent event;
  read_lines(model, log, [&](std::string_view text, const Document& document, uint64_t number) {
    if (document.file != event.file) {
      comparison.judge(event);
      event = {};
      event.file = document.file;
    }
    comparison.add(event, text, number);
  });
  comparison.judge(event);
  return comparison.findings();
}

}  // namespace catena
