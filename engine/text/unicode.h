#pragma once

#include <string>
#include <string_view>

namespace catena::tasks {

// One spelling for texts that differ only in how they are encoded: Unicode's form NFKC. Bytes that
// are not UTF-8 stay as they are.
std::string normalised(std::string_view text);
// The same, in folded case.
std::string case_folded(std::string_view text);

}  // namespace catena::tasks
