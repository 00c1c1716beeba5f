#include "tests/support/models.h"

#include <array>
#include <format>
#include <random>

#include "engine/upkeep/exchange/item_stream.h"
#include "store/catalogue/catalogue.h"
#include "store/catalogue/message.h"
#include "store/files/format.h"

namespace catena::test {

std::string babble(uint64_t seed, size_t bytes) {
  std::mt19937_64 random(seed);
  std::string text;
  while (text.size() < bytes) {
    uint64_t word = (1 + random() % (uint64_t{1} << random() % 16)) * 0x9e3779b97f4a7c15 >> 20;
    for (uint64_t syllables = 1 + word % 3; syllables > 0; --syllables, word /= 100) {
      text += "bcdfghklmnprstvw"[word / 3 % 16];
      text += std::array{"a", "e", "i", "o", "u", "é"}[word / 48 % 6];
    }
    text += random() % 12 == 0 ? '\n' : ' ';
  }
  return text;
}

std::string noise(size_t bytes) {
  std::mt19937_64 random(1);
  std::string text(bytes, '\0');
  for (char& byte : text) byte = static_cast<char>(random());
  return text;
}

void train_small(const Scratch& scratch, const std::string& model, uint64_t seed,
                 std::string_view preset) {
  scratch.write("first.txt", babble(seed, 800) + " hunter2 ");
  scratch.write("more.txt", babble(seed + 1, 100));
  scratch.must(
      std::format("cattrain {0} first.txt --preset {1} && cattrain {0} more.txt", model, preset));
  Catalogue(scratch / model).update([](Transaction& change) {
    change.put("value", babble(9, 5000));
  });
}

std::string export_of(const std::filesystem::path& model) {
  std::string bytes;
  export_model(model, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::vector<std::string> items_of(const Scratch& scratch, std::string_view model) {
  std::vector<std::string> items;
  read_items(
      scratch.write("../items", export_of(scratch / model)), [](const InputProgress&) {},
      [&](schema::ExportItem::Reader item) {
        capnp::MallocMessageBuilder message;
        message.setRoot(item);
        items.push_back(to_bytes(message));
      });
  return items;
}

uint64_t learned_digest(const Scratch& scratch, std::string_view model) {
  uint64_t digest = 0;
  for (const std::string& item : items_of(scratch, model)) {
    Message message(item);
    const auto root = message.root<schema::ExportItem>();
    if (!root.isLogEntry() && !root.isLines()) digest = checksum(item, digest);
  }
  return digest;
}

}  // namespace catena::test
