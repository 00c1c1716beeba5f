#include "store/checkpoints/store.h"

#include <chrono>
#include <thread>

#include "store/checkpoints/contents.h"
#include "store/checkpoints/writer.h"
#include "store/error.h"

namespace catena {
namespace {

void require_plain(std::string_view name) {
  if (!is_plain_name(name)) throw Error("\"{}\" cannot name a region or a log", name);
}

std::unique_ptr<Writer> creator_of(const std::string& model) {
  if (!is_model(model)) {
    auto writer = std::make_unique<Writer>(model);
    if (!is_model(model)) return writer;
  }
  throw_exists(model);
}

}  // namespace

Snapshot::Snapshot(const std::filesystem::path& model)
    : Snapshot(Contents::open(model, File::Mode::kRead)) {}
Snapshot::Snapshot(std::unique_ptr<Contents> contents) : contents_(std::move(contents)) {}
Snapshot::Snapshot(Snapshot&&) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&&) noexcept = default;
Snapshot::~Snapshot() = default;

const Region& Snapshot::region(std::string_view name) const {
  if (StoredRegion* stored = contents_->find(name)) return stored->region();
  static const Region empty;
  return empty;
}

std::string_view Snapshot::state() const { return contents_->state(); }
std::vector<std::string> Snapshot::log(std::string_view name) const {
  return contents_->read_log(name);
}
void Snapshot::visit_log(std::string_view name,
                         const std::function<void(std::string)>& visit) const {
  contents_->visit_log(name, visit);
}
uint64_t Snapshot::checkpoint_number() const { return contents_->checkpoint; }

uint64_t Snapshot::bytes() const { return contents_->bytes(); }

std::vector<std::string> Snapshot::region_names() const {
  std::vector<std::string> names;
  for (const auto& stored : contents_->regions) names.push_back(stored->name());
  return names;
}

std::vector<std::string> Snapshot::log_names() const {
  std::vector<std::string> names;
  for (const auto& [name, log] : contents_->logs) names.push_back(name);
  return names;
}

std::map<std::string, std::string, std::less<>> Snapshot::values() const {
  return contents_->read_values();
}

Store::Store(std::unique_ptr<Contents> contents, std::unique_ptr<Writer> writer)
    : Snapshot(std::move(contents)), writer_(std::move(writer)) {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Store Store::open(const std::filesystem::path& model) {
  auto writer = std::make_unique<Writer>(model);
  auto contents = writer->open();
  return {std::move(contents), std::move(writer)};
}

Store Store::create(const std::filesystem::path& model) {
  auto writer = creator_of(model);
  auto contents = writer->open();
  return {std::move(contents), std::move(writer)};
}

Store Store::open_existing(const std::filesystem::path& model) {
  require_model(model);
  return open(model);
}

Store Store::scratch(const std::filesystem::path& model) {
  return {Contents::open(model, File::Mode::kRead), nullptr};
}

Store Store::in_memory() { return {std::make_unique<Contents>(), nullptr}; }

bool Store::is_awaited() const {
  return writer_ && !contents_->catalogue && !reader_processes(contents_->model).empty();
}

Region& Store::region(std::string_view name) {
  if (StoredRegion* stored = contents_->find(name)) return stored->region();
  require_plain(name);
  auto& regions = contents_->regions;
  regions.push_back(std::make_unique<StoredRegion>(std::string(name), regions.size(), 0,
                                                   ArenaFile(), contents_->journal));
  return regions.back()->region();
}

void Store::append(std::string_view log_name, std::string_view value) {
  require_plain(log_name);
  contents_->logs[std::string(log_name)].unsaved.emplace_back(value);
}

void Store::put(std::string_view key, std::string value) {
  contents_->unsaved_values[std::string(key)] = std::move(value);
}

void Store::checkpoint(std::string_view state) { commit(state, false); }
void Store::checkpoint_afresh(std::string_view state) { commit(state, true); }

void Store::commit(std::string_view state, bool afresh) {
  std::vector<char> kept(state.begin(), state.end());  // `state` may be our own
  if (writer_) {
    writer_->checkpoint(*contents_, state, afresh);
  } else if (contents_->model.empty()) {
    ++contents_->checkpoint;
  } else {
    throw Error("{}: is open for reading only", contents_->model);
  }
  contents_->state_bytes = std::move(kept);
}

void ensure_model(const std::filesystem::path& model) {
  while (!is_model(model)) {
    try {
      Store store = Store::open(model);
      if (store.checkpoint_number() == 0) store.checkpoint("");
    } catch (const Busy&) {
      const File waiting = announce_reader(model);
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

void copy_model(const std::filesystem::path& model, const std::filesystem::path& copy) {
  const std::unique_ptr<Contents> contents = Contents::open(model, File::Mode::kRead);
  const std::unique_ptr<Writer> writer = creator_of(copy);
  // With no catalogue, the writer takes all of it for new, and writes straight from the mapping.
  for (auto& [name, log] : contents->logs) log = {0, contents->read_log(name)};
  contents->unsaved_values = contents->read_values();
  contents->catalogue.reset();
  writer->checkpoint(*contents, contents->state(), true);
}

}  // namespace catena
