#include "tools/cli/input_options.h"

#include <unistd.h>

#include <cstdio>
#include <format>
#include <set>
#include <thread>

#include "tools/cli/output.h"
#include "tools/cli/tool.h"

namespace catena {
namespace {

// Training reads its input several times, and each reading makes the same remarks.
void say_once(const CLI::App& verb, const std::string& remark) {
  static std::set<std::string> said;
  std::string tool;
  for (const CLI::App* app = &verb; app != nullptr; app = app->get_parent()) {
    const CLI::Option* quiet = app->get_option_no_throw("--quiet");
    if (quiet != nullptr && quiet->count() > 0) return;
    tool = app->get_name();
  }
  if (!said.insert(remark).second) return;
  const char* erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fputs(std::format("{}{}: {}\n", erase_progress, tool, printable(remark)).c_str(), stderr);
}

}  // namespace

void add_decoding_options(CLI::App& app, InputOptions& options) {
  options.remark = [&app](const std::string& remark) { say_once(app, remark); };
  app.add_flag("--bytes", options.bytes, "Take the input untouched: no decoding, no CRLF folding")
      ->group("Input");
  app.add_option("--encoding", options.encoding,
                 "Encoding of files with no byte-order mark, such as latin1 [UTF-8]")
      ->type_name("NAME")
      ->group("Input");
}

void add_record_options(CLI::App& app, InputOptions& options, const char* field_help) {
  add_decoding_options(app, options);
  app.add_option("--field", options.fields, std::string(field_help) + "; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME")
      ->group("Input");
}

void add_input_options(CLI::App& app, InputOptions& options) {
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    app.add_option(name, value, help)->type_name(type)->group("Input");
  };
  add_record_options(
      app, options,
      "Read records, and take their text from this XML or SGML element, JSON key or CSV column");
  add("--date-field", options.date_field, "NAME",
      "The field or attribute that dates a record [the file's name, as in 1987-06.txt]");
  add("--date-format", options.date_format, "FORMAT",
      "How dates are written, where that is in doubt: %d/%m/%Y, %m/%d/%y (see strptime)");
  add("--months", options.months, "LIST", "Read only these months: 1987-02..1987-04,1987-10");
  add("--skip-months", options.skip_months, "LIST", "Read all but these months");
}

void add_threads_option(CLI::App& app, uint32_t& threads) {
  threads = std::max(std::thread::hardware_concurrency(), 1U);
  app.add_option("--threads", threads,
                 "Threads to use, at most; the results are the same [all processors]")
      ->check(CLI::Range(1, 1024));
}

}  // namespace catena
