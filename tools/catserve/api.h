#pragma once

#include <optional>
#include <string>

#include "tools/catserve/follower.h"
#include "tools/catserve/http.h"

namespace catena {

// The JSON that the page asks for under api/NAME, or nothing if there is no such name. Throws
// UsageError if the question is at fault. docs/reference/browser.md lists them.
std::optional<std::string> answer(const Follower& follower, std::string_view name,
                                  const Parameters& parameters);

// The overview's charts, as an XHTML element.
std::string overview_charts(const PreparedModel& prepared);

// {"error": message}
std::string error_json(std::string_view message);

}  // namespace catena
