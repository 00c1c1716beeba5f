#pragma once

#include <string_view>

namespace catena::test {

// Says that the present test case cannot run on this machine. The summary then lists it as skipped,
// and does not count it as passed. The caller must return.
void report_skip(std::string_view reason);

}  // namespace catena::test
