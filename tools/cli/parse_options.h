#pragma once

#include <functional>
#include <map>
#include <string>

namespace CLI {
class App;
}

namespace catena {

// Values by the option's name without its dashes. A switch has an empty value.
using Options = std::map<std::string, std::string>;

// Reads options that come from a program by the tools' own declarations. Throws UsageError.
void parse_options(const Options& options, const std::function<void(CLI::App&)>& declare);

}  // namespace catena
