#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_DEFAULT_REPORTER "console-with-skips"
#include <catch2/catch.hpp>
#include <map>
#include <string>

#include "tests/support/skip.h"

namespace {

// The reasons, by the names of the test cases.
std::map<std::string, std::string>& skipped() {
  static std::map<std::string, std::string> reasons;
  return reasons;
}

// Catch2 2 has no result but passed and failed.
struct ConsoleWithSkips : Catch::ConsoleReporter {
  using ConsoleReporter::ConsoleReporter;

  void testRunEnded(const Catch::TestRunStats& run) override {
    Catch::TestRunStats counted = run;
    counted.totals.testCases.passed -= std::min(skipped().size(), run.totals.testCases.passed);
    ConsoleReporter::testRunEnded(counted);
    for (const auto& [name, reason] : skipped())
      stream << "SKIPPED: " << name << ": " << reason << '\n';
  }
};
CATCH_REGISTER_REPORTER("console-with-skips", ConsoleWithSkips)

}  // namespace

void catena::test::report_skip(std::string_view reason) {
  skipped()[Catch::getResultCapture().getCurrentTestName()] = reason;
}
