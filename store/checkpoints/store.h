#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/files/region.h"

namespace catena {

struct Contents;
class Writer;

// One whole checkpoint of a model, the same for as long as it is open. Several threads may read
// it at once, and a process may open a model any number of times.
class Snapshot {
 public:
  explicit Snapshot(const std::filesystem::path& model);
  Snapshot(Snapshot&&) noexcept;
  Snapshot& operator=(Snapshot&&) noexcept;
  ~Snapshot();

  // A region that was never written is empty.
  const Region& region(std::string_view name) const;
  // What was passed to Store::checkpoint, 8-byte aligned.
  std::string_view state() const;
  // An append-only list, as of this checkpoint. Read from the catalogue on each call.
  std::vector<std::string> log(std::string_view name) const;
  // The same, holding one entry at a time. `visit` must not use this snapshot's logs or values.
  void visit_log(std::string_view name, const std::function<void(std::string)>& visit) const;
  uint64_t checkpoint_number() const;

  // Of all regions together.
  uint64_t bytes() const;
  std::vector<std::string> region_names() const;
  std::vector<std::string> log_names() const;
  // The catalogue's values as they are now, which may be later than the checkpoint.
  std::map<std::string, std::string, std::less<>> values() const;

 protected:
  explicit Snapshot(std::unique_ptr<Contents> contents);

  std::unique_ptr<Contents> contents_;
};

// The one writer of a model. Nothing it changes is real before the next checkpoint.
class Store : private Snapshot {
 public:
  // Opens a model, or prepares to create it in a missing or empty directory. A new model that
  // never reaches a checkpoint leaves nothing behind. Throws if the model has a writer already.
  static Store open(const std::filesystem::path& model);
  // The same, but refuses a model that exists.
  static Store create(const std::filesystem::path& model);
  // The same, but refuses a path that is no model.
  static Store open_existing(const std::filesystem::path& model);
  // A reader whose changes stay private; checkpoint() throws.
  static Store scratch(const std::filesystem::path& model);
  // Has no files; checkpoint() only keeps the state.
  static Store in_memory();

  Store(Store&&) noexcept;
  Store& operator=(Store&&) noexcept;
  ~Store();

  // No checkpoint has left a state yet. True also of a model that holds only catalogue values.
  bool is_new() const { return state().empty(); }
  // Whether another process waits in ensure_model for this store's first checkpoint.
  bool is_awaited() const;
  // Names are made of a-z, 0-9, '-' and '_'. The reference outlives a move of the store.
  Region& region(std::string_view name);

  // The state lives until the next checkpoint. A log includes what was appended since the last.
  using Snapshot::bytes;
  using Snapshot::checkpoint_number;
  using Snapshot::log;
  using Snapshot::log_names;
  using Snapshot::region_names;
  using Snapshot::state;
  using Snapshot::values;
  using Snapshot::visit_log;

  void append(std::string_view log_name, std::string_view value);
  // Sets a value of the Catalogue together with the next checkpoint.
  void put(std::string_view key, std::string value);

  // Makes the regions, the logs and `state` durable, all or none. After a failure the model on
  // disk is whole, and this store takes no further checkpoint.
  void checkpoint(std::string_view state);
  // A checkpoint into fresh files, the catalogue included, so that no earlier byte stays on disk.
  void checkpoint_afresh(std::string_view state);

 private:
  Store(std::unique_ptr<Contents> contents, std::unique_ptr<Writer> writer);
  void commit(std::string_view state, bool afresh);

  std::unique_ptr<Writer> writer_;
};

// Creates a model with no state and no regions, unless there is a model at the path already. If
// another process is creating one, it waits for that process's first checkpoint.
void ensure_model(const std::filesystem::path& model);

// Writes the latest checkpoint of `model`, and its catalogue, as a new model. Training may go on.
void copy_model(const std::filesystem::path& model, const std::filesystem::path& copy);

}  // namespace catena
