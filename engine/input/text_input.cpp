#include "engine/input/text_input.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

#include "store/error.h"

namespace catena {

void check_inputs(std::span<const std::string> inputs, const InputOptions& /*options*/) {
  for (const std::string& input : inputs) {
    if (input != "-" && access(input.c_str(), R_OK) != 0)
      throw Error("{}: {}", input, std::strerror(errno));
  }
}

void read_text(std::span<const std::string> inputs, const InputOptions& options, TextSink& sink) {
  check_inputs(inputs, options);
  std::vector<std::string> paths(inputs.begin(), inputs.end());
  if (paths.empty()) paths.emplace_back("-");
  InputProgress progress{0, 0};
  for (const std::string& path : paths) {
    if (path == "-" || !std::filesystem::is_regular_file(path)) progress.total.reset();
    if (progress.total) *progress.total += std::filesystem::file_size(path);
  }
  std::vector<char> buffer(1 << 17);
  for (const std::string& path : paths) {
    const std::string name = path == "-" ? "standard input" : path;
    const int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
    if (file < 0) throw Error("{}: {}", name, std::strerror(errno));
    const std::unique_ptr<const int, void (*)(const int*)> closer(
        &file, [](const int* descriptor) { close(*descriptor); });
    sink.begin_document({name, ""});
    for (;; sink.tick(progress)) {
      pollfd ready{file, POLLIN, 0};
      if (poll(&ready, 1, 200) <= 0) continue;
      const ssize_t size = read(file, buffer.data(), buffer.size());
      if (size == 0) break;
      if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
      if (size < 0) throw Error("{}: {}", name, std::strerror(errno));
      progress.done += size;
      sink.text({buffer.data(), static_cast<size_t>(size)});
    }
    sink.end_document();
  }
}

}  // namespace catena
