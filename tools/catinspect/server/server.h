#pragma once

#include "tools/catinspect/server/http.h"

namespace catena {

// Serves the web page of a model, and its JSON, by serve_http. This is the way into a module that
// --serve loads, since the libraries that it needs would slow the start of every other run.
extern "C" void catena_serve(const std::string& model, uint16_t port, const Announcer& announce);

}  // namespace catena
