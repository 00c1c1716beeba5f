#include <nlohmann/json.hpp>

#include "store/error.h"
#include "tools/catserve/api.h"
#include "tools/catserve/page.h"
#include "tools/charts/chart.h"
#include "tools/cli/output.h"
#include "tools/cli/tool.h"

namespace catena {
namespace {

constexpr const char* kJson = "application/json";

std::string type_of(std::string_view file) {
  if (file.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  if (file.ends_with(".svg")) return "image/svg+xml";
  return "text/html; charset=utf-8";
}

Reply reply_to(const Follower& follower, std::string_view path, const Parameters& parameters) try {
  if (const auto file = page_files().find(path.empty() ? "index.html" : path);
      file != page_files().end())
    return {200, type_of(file->first), std::string(file->second)};
  if (path == "charts.css") return {200, type_of(path), std::string(html::chart_style())};
  if (path == "charts.xhtml")
    return {200, "application/xhtml+xml; charset=utf-8", overview_charts(*follower.latest())};
  if (path.starts_with("api/"))
    if (auto json = answer(follower, path.substr(4), parameters))
      return {200, kJson, *std::move(json)};
  return {404, kJson, error_json("there is no such page")};
} catch (const UsageError& error) {
  return {400, kJson, error_json(error.what())};
} catch (const std::exception& error) {
  return {500, kJson, error_json(error.what())};
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catserve", "Shows a model as a web page, to this user only. The model is not changed.",
            "  catserve model\n"
            "  catserve model --port 8000");
  std::string model;
  uint16_t port = 0;
  tool.app().add_option("MODEL", model, "The model's directory")->required();
  tool.app().add_option("--port", port, "The page's port on 127.0.0.1 [any that is free]");
  return tool.run(argc, argv, [&] {
    const Follower follower(model);
    serve_http(port, std::bind_front(reply_to, std::cref(follower)), [&](const std::string& url) {
      tool.json() ? print_json({{"url", url}}) : print_line(url);
      flush_output();
      tool.say("open this address in a browser; Ctrl-C stops the server");
    });
  });
}
