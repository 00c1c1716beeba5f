#include "tools/cli/input_options.h"

#include <thread>

#include "tools/cli/tool.h"

namespace catena {

void add_decoding_options(CLI::App& app, InputOptions& options) {
  app.add_flag("--bytes", options.bytes, "Take the input untouched: no decoding, no CRLF folding")
      ->group("Input");
  app.add_option("--encoding", options.encoding,
                 "Encoding of files with no byte-order mark, such as latin1 [UTF-8]")
      ->type_name("NAME")
      ->group("Input");
}

void add_input_options(CLI::App& app, InputOptions& options) {
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    app.add_option(name, value, help)->type_name(type)->group("Input");
  };
  add_decoding_options(app, options);
  add("--field", options.field, "NAME",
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
