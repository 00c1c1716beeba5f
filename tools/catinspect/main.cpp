#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "store/error.h"
#include "tools/catinspect/tables.h"
#include "tools/cli/tool.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

// The server is a program of its own, since its libraries would slow the start of every other run.
[[noreturn]] void become_server(const Tool& tool, const std::string& model, uint16_t port) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the path that this program was started by
  const auto* const own_path = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  const std::string server = std::filesystem::canonical(own_path).replace_filename("catserve");
  const std::string port_text = std::to_string(port);
  std::vector arguments{server.c_str(), "--port", port_text.c_str()};
  if (tool.json()) arguments.push_back("--json");
  if (tool.quiet()) arguments.push_back("--quiet");
  arguments.insert(arguments.end(), {"--", model.c_str(), nullptr});
  execv(server.c_str(), const_cast<char**>(arguments.data()));
  throw Error("{}: {}; install Catena whole, with make install", server, std::strerror(errno));
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catinspect", "Shows a model, one of its nodes, or a list of its categories.",
            "  catinspect model\n"
            "  catinspect model \"ther \"\n"
            "  catinspect model --search Sir\n"
            "  catinspect model --phrases --top 30\n"
            "  catinspect model --top 20 --by length --min-frequency 5\n"
            "  catinspect model --serve");
  std::string path, text, search, order = "frequency";
  uint64_t min_frequency = 0;
  uint32_t entries = kUsualEntries;
  CLI::App& app = tool.app();
  app.add_option("MODEL", path, "The model's directory")->required();
  auto* node =
      app.add_option("TEXT", text, "The node to show; put -- before one that starts with -");
  auto* top = app.add_option("--top", entries, "Entries in each list [10]")
                  ->check(CLI::Range(1U, UINT32_MAX));
  const std::array listing = {
      app.add_option("--search", search, "List the categories that contain this text"),
      app.add_option("--by", order, "The order of the list [frequency]")
          ->check(CLI::IsMember(list_orders())),
      app.add_option("--min-frequency", min_frequency, "Leave out rarer categories")
          ->check(CLI::NonNegativeNumber)};
  bool ignore_case = false;
  app.add_flag("--ignore-case", ignore_case, "Search in any case")->needs(listing[0]);
  auto* census = app.add_flag("--census")
                     ->description("Count the categories by frequency and by length")
                     ->excludes(node);
  auto* phrases = app.add_flag("--phrases")
                      ->description("List the most telling phrases")
                      ->excludes(node)
                      ->excludes(census)
                      ->excludes(listing[1]);
  for (CLI::Option* option : listing) option->excludes(node)->excludes(census);
  auto* serving =
      app.add_flag("--serve")
          ->description("Show the model as a web page, to this user only, by running catserve")
          ->excludes(node, top, census, phrases, listing[0], listing[1], listing[2]);
  uint16_t port = 0;
  app.add_option("--port", port, "The page's port on 127.0.0.1 [any that is free]")->needs(serving);

  return tool.run(argc, argv, [&] {
    if (*serving) become_server(tool, path, port);
    const Model model(path);
    const auto show = [&](const auto& result) {
      tool.json() ? print_json(json_of(result)) : print_table(result);
    };
    if (*node) return show(inspect_node(model, text, entries));
    if (*census) return show(take_census(model));
    ListQuery query = list_query(search, order, min_frequency, entries);
    query.ignore_case = ignore_case;
    if (*phrases) return show(telling_phrases(model, query));
    if (!*top && std::ranges::all_of(listing, &CLI::Option::empty))
      return show(inspect_model(model));
    show(list_categories(model, query));
  });
}
