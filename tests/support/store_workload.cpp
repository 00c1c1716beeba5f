#include "tests/support/store_workload.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include "store/files/format.h"

namespace catena::test {

void Workload::edit(Store* store, const std::string& name) {
  std::string& plain = regions_[name];
  Region* const region = store != nullptr ? &store->region(name) : nullptr;
  const auto resize = [&](uint64_t size) {
    plain.resize(size);
    if (region != nullptr) region->resize(size);
  };
  const auto write = [&](uint64_t offset, uint64_t length) {
    std::ranges::generate_n(&plain[offset], length, std::ref(random_));
    if (region != nullptr) std::memcpy(region->range(offset, length), &plain[offset], length);
  };

  const uint64_t kind = plain.empty() ? 0 : random_() % 40;
  if (kind == 0) {
    resize(random_() % largest_region_);
    write(0, plain.size());
  } else if (kind == 1) {
    const uint64_t size = plain.size();
    resize(random_() % 4 == 0 ? 0 : random_() % size);
    if (random_() % 2 == 0) resize(size);
  } else if (kind == 2) {
    resize(plain.size() - std::min<uint64_t>(plain.size(), random_() % 3000));
  } else if (kind < 10) {
    resize(plain.size() + random_() % 5000);
  } else {
    const uint64_t offset = random_() % plain.size();
    write(offset, std::min<uint64_t>(plain.size() - offset, random_() % 1200));
  }
}

void Workload::step(Store* store) {
  const uint64_t names = log_.size() < 2 ? 2 : 3;  // one region comes late
  for (int count = 0; count < 10; ++count) edit(store, std::string(1, 'a' + random_() % names));
  log_.push_back(std::to_string(random_()));
  if (store != nullptr) store->append("steps", log_.back());
}

void Workload::run(const std::filesystem::path& model, int steps) {
  Store store = Store::open(model);
  for (int count = 0; count < steps; ++count) {
    step(&store);
    store.checkpoint(state());
  }
}

uint64_t Workload::digest() const {
  uint64_t digest = checksum(state());
  for (const auto& [name, bytes] : regions_) digest += checksum(bytes, checksum(name));
  for (const std::string& entry : log_) digest = checksum(entry, digest);
  return digest;
}

uint64_t digest_of(const Snapshot& snapshot) {
  uint64_t digest = checksum(snapshot.state());
  for (const std::string& name : snapshot.region_names()) {
    const Region& region = snapshot.region(name);
    digest += checksum(region.range(0, region.size()), region.size(), checksum(name));
  }
  for (const std::string& name : snapshot.log_names()) {
    for (const std::string& entry : snapshot.log(name)) digest = checksum(entry, digest);
  }
  return digest;
}

}  // namespace catena::test
