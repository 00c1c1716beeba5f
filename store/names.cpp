#include "store/names.h"

#include <algorithm>
#include <format>

namespace catena {
namespace {

FrontEnd current = FrontEnd::kTools;

}  // namespace

std::string option_name(std::string_view name, std::string_view value) {
  if (current == FrontEnd::kTools)
    return value.empty() ? std::format("--{}", name) : std::format("--{} {}", name, value);
  if (current == FrontEnd::kLibrary)
    return value.empty() ? std::format("\"{}\"", name)
                         : std::format("{{\"{}\", \"{}\"}}", name, value);
  std::string keyword(name);
  std::ranges::replace(keyword, '-', '_');
  return value.empty() ? keyword : std::format("{}=\"{}\"", keyword, value);
}

std::string command_name(std::string_view job) {
  // Of the jobs that messages name, training alone is offered outside the tools.
  if (job == "train" && current == FrontEnd::kLibrary) return "catena::api::train";
  if (job == "train" && current == FrontEnd::kPython) return "catena.train";
  return std::format("cat{}", job);
}

void spell_names_for(FrontEnd front_end) { current = front_end; }

}  // namespace catena
