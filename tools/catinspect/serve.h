#pragma once

#include "tools/catinspect/server/server.h"

namespace catena {

// Loads the server's module, and calls its catena_serve.
void serve(const std::string& model, uint16_t port, const Announcer& announce);

}  // namespace catena
