#include "tools/catinspect/server/server.h"

#include "store/error.h"
#include "tools/catinspect/server/api.h"
#include "tools/catinspect/server/page.h"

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

void catena_serve(const std::string& model, uint16_t port, const Announcer& announce) {
  const Follower follower(model);
  serve_http(port, std::bind_front(reply_to, std::cref(follower)), announce);
}

}  // namespace catena
