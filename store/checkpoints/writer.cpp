#include "store/checkpoints/writer.h"

#include <algorithm>

#include "store/error.h"

namespace catena {
namespace {

// The journal may reach a quarter of the model. That bounds disk use, and spreads the cost of
// fresh arenas over many small checkpoints.
uint64_t journal_cap(uint64_t model_size) { return std::max(model_size / 4, uint64_t{256} << 10); }

void copy_saved(const Contents& contents, const Transaction& old, Transaction& fresh) {
  for (const std::string& key : old.list("")) fresh.put(key, *old.get(key));
  for (const auto& [name, log] : contents.logs) {
    for (uint64_t number = 0; number < log.saved; ++number) {
      fresh.put_log_entry(name, number, old.log_entry(name, number));
    }
  }
}

}  // namespace

std::unique_ptr<Contents> Writer::open() {
  if (!is_model(model_)) {
    auto contents = std::make_unique<Contents>();
    contents->model = model_;
    return contents;
  }
  if (!may_write(model_)) throw_system_error(model_, "write", errno);
  auto contents = Contents::open(model_, File::Mode::kUpdate);
  lock_.sync();  // a writer that was killed may have left its last rename unsynced
  contents->journal.trim();
  sweep(*contents);
  return contents;
}

void Writer::checkpoint(Contents& contents, std::string_view state, bool afresh) {
  if (failed_) throw Error("{}: an earlier checkpoint failed; open the model again", model_);
  lock_.check_in_place();
  failed_ = true;

  ++contents.checkpoint;
  if (!contents.catalogue) lock_.begin_creation();
  const bool journalled = contents.catalogue && !afresh && extend_journal(contents);
  if (!journalled) write_arenas(contents);
  commit(contents, state, afresh);

  for (const auto& stored : contents.regions) stored->mark_saved();
  for (auto& [name, log] : contents.logs) log = {log.saved + log.unsaved.size(), {}};
  contents.unsaved_values.clear();
  failed_ = false;
  try {
    if (!journalled) sweep(contents);
  } catch (const std::exception&) {
    if (afresh) throw;  // otherwise the checkpoint stands, and the next sweep tries again
  }
}

bool Writer::extend_journal(Contents& contents) {
  std::vector<std::vector<uint64_t>> changed;
  uint64_t expected_length = contents.journal.length();
  for (const auto& stored : contents.regions) {
    changed.push_back(stored->changed_blocks());
    expected_length += changed.back().size() * kBlockSize / 2;  // only changed lines are written
    if (expected_length > journal_cap(contents.bytes())) return false;
  }

  const bool had_file = !contents.journal.runs().empty();
  for (size_t index = 0; index < changed.size(); ++index) {
    contents.regions[index]->add_to_journal(changed[index]);
  }
  contents.journal.finish();
  if (!had_file) lock_.sync();
  return true;
}

void Writer::write_arenas(Contents& contents) {
  const uint64_t generation = contents.checkpoint;
  std::vector<ArenaFile> arenas;
  arenas.reserve(contents.regions.size());
  try {
    for (const auto& stored : contents.regions) {
      arenas.push_back(stored->write_arena(arena_path(model_, stored->name(), generation)));
    }
    for (ArenaFile& arena : arenas) arena.sync();
    lock_.sync();
  } catch (const Error&) {
    sweep(contents);  // gives a full disk its space back
    throw;
  }
  for (size_t index = 0; index < arenas.size(); ++index) {
    contents.regions[index]->adopt(std::move(arenas[index]));
  }
  contents.generation = generation;
  contents.journal = Journal(journal_path(model_, generation), generation, {}, File::Mode::kUpdate);
}

void Writer::commit(Contents& contents, std::string_view state, bool afresh) {
  const auto put_changes = [&](Transaction& transaction) {
    for (const auto& [name, log] : contents.logs) {
      for (uint64_t number = log.saved; const std::string& entry : log.unsaved) {
        transaction.put_log_entry(name, number++, entry);
      }
    }
    for (const auto& [key, value] : contents.unsaved_values) transaction.put(key, value);
    transaction.put(kManifestKey, contents.manifest(state));
  };

  lock_.check_in_place();
  if (!contents.catalogue) {
    Catalogue::create(model_, put_changes);
    contents.catalogue.emplace(model_);
  } else if (afresh) {
    contents.catalogue->replace([&](const Transaction& old, Transaction& fresh) {
      copy_saved(contents, old, fresh);
      put_changes(fresh);
    });
  } else {
    contents.catalogue->update(put_changes);
  }
}

void Writer::sweep(const Contents& contents) {
  std::vector<std::string> kept;
  if (!contents.journal.runs().empty()) kept.push_back(contents.journal.path());
  for (const auto& stored : contents.regions) kept.push_back(stored->arena().file().path());
  lock_.sweep(kept);
}

}  // namespace catena
