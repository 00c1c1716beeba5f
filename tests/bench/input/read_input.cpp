// Reads its input as every tool does, and does nothing else with it.
#include <sys/resource.h>

#include <chrono>
#include <format>
#include <nlohmann/json.hpp>

#include "engine/input/text_records.h"
#include "tools/cli/input_options.h"
#include "tools/cli/output.h"
#include "tools/cli/tool.h"

namespace catena {
namespace {

struct Counter : TextSink, TextRecordSink {
  void begin_document(const Document& /*document*/) override { ++count; }
  void text(std::string_view /*piece*/) override {}
  void record(const TextRecord& /*record*/) override { ++count; }
  void tick(const InputProgress& progress) override { bytes = progress.done; }

  uint64_t count = 0;
  uint64_t bytes = 0;
};

struct Printer : TextSink {
  void begin_document(const Document& document) override { month = document.month; }
  void text(std::string_view piece) override { body += piece; }
  void end_document() override { print_json({{"date", month}, {"text", std::exchange(body, {})}}); }

  std::string month;
  std::string body;
};

void measure(std::span<const std::string> inputs, const InputOptions& options, bool records) {
  using Clock = std::chrono::steady_clock;
  Counter counter;
  const auto start = Clock::now();
  records ? read_text_records(inputs, options, "", counter) : read_text(inputs, options, counter);
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  print_line(std::format("{:7.1f} MB {:7.3f} s {:6.0f} MB/s {:4} MiB peak {:>9} {}",
                         counter.bytes / 1e6, seconds, counter.bytes / 1e6 / seconds,
                         usage.ru_maxrss >> 10, with_commas(counter.count),
                         records ? "records" : "documents"));
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("read_input", "Times the input layer. With --json, prints the documents instead.",
            "  read_input news.sgm --field BODY");
  std::vector<std::string> inputs;
  InputOptions options;
  bool records = false;
  tool.app().add_option("INPUT", inputs);
  tool.app().add_flag("--records", records, "Read lines or records, and not documents");
  add_input_options(tool.app(), options);
  return tool.run(argc, argv, [&] {
    Printer printer;
    tool.json() ? read_text(inputs, options, printer) : measure(inputs, options, records);
  });
}
