#pragma once

#include "engine/api/logs.h"
#include "tools/cli/output.h"

namespace catena {

// As JSON. Scripts rely on these names; docs/reference/logs.md lists them.
Json json_of(const PatternSummary& pattern);
Json json_of(const Finding& finding);

// printable(line), with the spans in bold red on a terminal, and between [[ and ]] elsewhere.
std::string highlighted(std::string_view line, std::span<const Surprise> spans);

}  // namespace catena
