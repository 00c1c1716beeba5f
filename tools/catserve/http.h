#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

// A read-only web server for one user.
namespace catena {

struct Reply {
  int status;
  std::string type;
  std::string body;
};

using Parameters = std::multimap<std::string, std::string>;
// Gets the path below the secret one. The body of a POST is the parameter "text", which may be
// too long for an address. Called from many threads; must not throw.
using Responder = std::function<Reply(std::string_view path, const Parameters& parameters)>;
using Announcer = std::function<void(const std::string& url)>;

// Listens on the loopback interface until the process is ended. Port 0 is any free one. `announce`
// gets the address, whose secret path is the only way in.
void serve_http(uint16_t port, const Responder& responder, const Announcer& announce);

}  // namespace catena
