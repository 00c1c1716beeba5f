#include "store/checkpoints/contents.h"

#include "schema/capnp_prelude.h"
#include "schema/manifest.capnp.h"
#include "store/catalogue/message.h"
#include "store/error.h"
#include "store/files/directory.h"

namespace catena {
namespace {

std::string read_manifest(const Catalogue& catalogue, const std::string& model) {
  std::optional<std::string> manifest = catalogue.get(kManifestKey);
  if (!manifest) throw_damaged(catalogue_path(model), "it has no manifest");
  return *std::move(manifest);
}

void open_files(Contents& contents, schema::Manifest::Reader manifest, File::Mode mode) {
  contents.checkpoint = manifest.getCheckpoint();
  const uint64_t generation = contents.generation = manifest.getGeneration();
  const std::string_view state = as_view(manifest.getState());
  contents.state_bytes.assign(state.begin(), state.end());
  for (const auto log : manifest.getLogs()) contents.logs[log.getName()].saved = log.getCount();

  std::vector<Journal::Run> runs;
  for (const auto run : manifest.getJournal()) {
    runs.push_back({run.getOffset(), run.getCount(), run.getDigest()});
  }
  contents.journal = Journal(journal_path(contents.model, generation), generation, runs, mode);
  for (const auto region : manifest.getRegions()) {
    const std::string name = region.getName();
    if (!is_plain_name(name)) throw_damaged(catalogue_path(contents.model), "a name is not valid");
    ArenaFile arena = ArenaFile::open(arena_path(contents.model, name, generation),
                                      region.getArenaBlocks(), region.getArenaDigest());
    contents.regions.push_back(std::make_unique<StoredRegion>(
        name, contents.regions.size(), region.getSize(), std::move(arena), contents.journal));
  }
}

}  // namespace

std::unique_ptr<Contents> Contents::open(const std::string& model, File::Mode mode) {
  require_model(model);
  for (std::string failed;;) {
    auto contents = std::make_unique<Contents>();
    contents->model = model;
    if (mode == File::Mode::kRead) contents->announcement = announce_reader(model);
    std::string manifest = read_manifest(contents->catalogue.emplace(model), model);
    try {
      open_files(*contents, Message(manifest).root<schema::Manifest>(), mode);
      return contents;
    } catch (const Error&) {
      // The writer may have just moved on to fresh files, and removed these.
      if (manifest == failed) throw;
      failed = std::move(manifest);
    }
  }
}

std::string Contents::manifest(std::string_view new_state) const {
  capnp::MallocMessageBuilder message;
  auto manifest = message.initRoot<schema::Manifest>();
  manifest.setCheckpoint(checkpoint);
  manifest.setGeneration(generation);
  manifest.setState(as_data(new_state));

  auto region_list = manifest.initRegions(regions.size());
  for (unsigned index = 0; const auto& stored : regions) {
    auto region = region_list[index++];
    region.setName(stored->name());
    region.setSize(stored->region().size());
    region.setArenaBlocks(stored->arena().blocks());
    region.setArenaDigest(stored->arena().digest());
  }
  auto run_list = manifest.initJournal(journal.runs().size());
  for (unsigned index = 0; const Journal::Run& from : journal.runs()) {
    auto run = run_list[index++];
    run.setOffset(from.offset);
    run.setCount(from.count);
    run.setDigest(from.digest);
  }
  auto log_list = manifest.initLogs(logs.size());
  for (unsigned index = 0; const auto& [name, log] : logs) {
    log_list[index].setName(name);
    log_list[index++].setCount(log.saved + log.unsaved.size());
  }
  return to_bytes(message);
}

uint64_t Contents::bytes() const {
  uint64_t total = 0;
  for (const auto& stored : regions) total += stored->region().size();
  return total;
}

StoredRegion* Contents::find(std::string_view name) const {
  for (const auto& stored : regions) {
    if (stored->name() == name) return stored.get();
  }
  return nullptr;
}

void Contents::visit_log(std::string_view name,
                         const std::function<void(std::string)>& visit) const {
  const auto found = logs.find(name);
  if (found == logs.end()) return;
  const Log& log = found->second;
  if (log.saved > 0) {
    catalogue->read([&](const Transaction& transaction) {
      for (uint64_t number = 0; number < log.saved; ++number)
        visit(transaction.log_entry(name, number));
    });
  }
  for (const std::string& entry : log.unsaved) visit(entry);
}

std::vector<std::string> Contents::read_log(std::string_view name) const {
  std::vector<std::string> entries;
  visit_log(name, [&](std::string entry) { entries.push_back(std::move(entry)); });
  return entries;
}

std::map<std::string, std::string, std::less<>> Contents::read_values() const {
  auto values = unsaved_values;
  if (!catalogue) return values;
  catalogue->read([&](const Transaction& transaction) {
    for (const std::string& key : transaction.list("")) values.emplace(key, *transaction.get(key));
  });
  return values;
}

}  // namespace catena
