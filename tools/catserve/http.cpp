#include "tools/catserve/http.h"

#include <httplib.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <format>

#include "store/error.h"

namespace catena {
namespace {

using httplib::Request, httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
// An open connection holds a thread, and each browser opens several in advance.
constexpr size_t kThreads = 32;
constexpr size_t kLongestText = 256 << 10;

httplib::Headers safety_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "no-referrer"},
          {"Cache-Control", "no-store"}};
}

// Other users of the machine can reach the port, but cannot guess this. It is a path and not a
// cookie, because a browser would send a cookie to their ports too.
std::string secret_root() {
  std::array<uint64_t, 2> bits{};
  if (getentropy(bits.data(), sizeof bits) != 0)
    throw Error("the system gives no random numbers: {}", std::strerror(errno));
  return std::format("/{:016x}{:016x}/", bits[0], bits[1]);
}

// A web site can point a name of its own at this machine. The port is free to differ, as it may
// at the other end of an SSH tunnel.
bool names_loopback(const Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  return name == kLoopback || name == "localhost";
}

bool begins_with_secret(std::string_view path, std::string_view root) {
  return path.size() >= root.size() && CRYPTO_memcmp(path.data(), root.data(), root.size()) == 0;
}

// `reason` needs no escapes.
void refuse(Response& response, int status, std::string_view reason) {
  response.status = status;
  response.set_content(std::format(R"({{"error":"{}"}})", reason) + '\n', "application/json");
}

// Returns false, with the response set, unless the request may be answered.
bool admit(const std::string& root, const Request& request, Response& response) {
  if (!names_loopback(request)) {
    refuse(response, 403, "this server answers only to 127.0.0.1 and localhost");
  } else if (!begins_with_secret(request.path + '/', root)) {
    refuse(response, 403, "open the whole address that the server printed");
  } else if (request.method != "GET" && request.method != "HEAD" && request.method != "POST") {
    response.set_header("Allow", "GET, HEAD, POST");
    refuse(response, 405, "this server only reads; use GET");
  } else if (request.path.size() < root.size()) {
    response.set_redirect(root);
  } else if (request.is_multipart_form_data()) {
    refuse(response, 415, "send the text itself as the body");
  } else {
    return true;
  }
  return false;
}

// httplib has no setting for either, and its Brotli takes longer than any answer.
void ask_for_whole_and_uncompressed(const Request& request) {
  auto& changed = const_cast<Request&>(request);
  changed.headers.erase("Accept-Encoding");
  changed.ranges.clear();
}

// Returns the port.
int listen_on(httplib::Server& server, int port) {
  int listener = -1;
  // httplib's own choice, SO_REUSEPORT, would let a second server take half of the requests.
  server.set_socket_options([&listener](int socket) {
    const int yes = 1;
    setsockopt(listener = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int bound = port == 0 ? server.bind_to_any_port(kLoopback)
                              : (server.bind_to_port(kLoopback, port) ? port : -1);
  // Its queue holds five connections, and one that finds it full waits for a second.
  if (bound < 0 || ::listen(listener, SOMAXCONN) != 0)
    throw Error("cannot listen on {}:{}: {}; try another --port", kLoopback, port,
                std::strerror(errno));
  return bound;
}

}  // namespace

void serve_http(uint16_t port, const Responder& responder, const Announcer& announce) {
  const std::string root = secret_root();

  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_keep_alive_max_count(1).set_tcp_nodelay(true).set_default_headers(safety_headers());
  const auto respond = [&](const Request& request, const Parameters& parameters,
                           Response& response) {
    const Reply reply = responder(request.path.substr(root.size()), parameters);
    response.status = reply.status;
    response.set_content(reply.body, reply.type);
  };
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    ask_for_whole_and_uncompressed(request);
    if (admit(root, request, response)) {
      if (request.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
      respond(request, request.params, response);
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Post(".*",
              [&](const Request& request, Response& response, const httplib::ContentReader& read) {
                std::string text;
                // All is read even if it is too long, or a browser would see a broken connection.
                const bool whole = read([&](const char* bytes, size_t size) {
                  if (text.size() <= kLongestText) text.append(bytes, size);
                  return true;
                });
                if (!whole) return refuse(response, 400, "the request is malformed");
                if (text.size() > kLongestText)
                  return refuse(response, 413, "the text is over 256 KB; give it to catpredict");
                Parameters parameters = request.params;
                parameters.emplace("text", std::move(text));
                respond(request, parameters, response);
              });
  server.set_error_handler([](const Request& request, Response& response) {
    if (!response.body.empty()) return;  // or else it is httplib that refuses
    ask_for_whole_and_uncompressed(request);
    refuse(response, response.status,
           response.status == 414 ? "the text is too long for an address; send it by POST"
                                  : "the request is malformed");
  });

  announce(std::format("http://{}:{}{}", kLoopback, listen_on(server, port), root));
  if (!server.listen_after_bind()) throw Error("the server stopped: {}", std::strerror(errno));
}

}  // namespace catena
