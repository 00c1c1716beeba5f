#include "engine/training/cluster/peers.h"

#include "store/files/system.h"

namespace catena {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMessageBytes = 1 << 20;

}  // namespace

// Once the receiver is ready, each file goes as its name and its pieces. An empty message ends a
// file, and another the model.
void send_model(Peers& peers, uint32_t to, const fs::path& model) {
  peers.receive(to);
  std::string piece;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(model)) {
    if (!entry.is_regular_file()) continue;
    peers.send(to, entry.path().lexically_relative(model).native());
    const File file(entry.path(), File::Mode::kRead);
    for (uint64_t at = 0, size = file.size(); at < size; at += piece.size()) {
      piece.resize(std::min(kMessageBytes, size - at));
      file.read(at, piece.data(), piece.size());
      peers.send(to, piece);
    }
    peers.send(to, "");
  }
  peers.send(to, "");
}

void receive_model(Peers& peers, uint32_t from, const fs::path& model) {
  fs::remove_all(model);
  peers.send(from, "");
  for (std::string name; !(name = peers.receive(from)).empty();) {
    fs::create_directories((model / name).parent_path());
    File file(model / name, File::Mode::kCreate);
    uint64_t at = 0;
    for (std::string piece; !(piece = peers.receive(from)).empty(); at += piece.size())
      file.write(at, piece.data(), piece.size());
  }
}

}  // namespace catena
