#include "tools/catinspect/serve.h"

#include <dlfcn.h>

#include <filesystem>

#include "store/error.h"

namespace catena {

void serve(const std::string& model, uint16_t port, const Announcer& announce) {
  // It lies at the same place in the build folder and in an installation.
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  void* module = dlopen((prefix / "lib/catena/server.so").c_str(), RTLD_NOW);
  void* function = module == nullptr ? nullptr : dlsym(module, "catena_serve");
  if (function == nullptr) throw Error("{}; install Catena whole, with make install", dlerror());
  reinterpret_cast<decltype(&catena_serve)>(function)(model, port, announce);
}

}  // namespace catena
