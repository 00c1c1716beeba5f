#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace catena {

class Database;

// A consistent view of the catalogue, and in Catalogue::update the changes to it. Keys have 1 to
// 500 bytes; those that start with '.' are the store's own and are not listed.
class Transaction {
 public:
  // Throws if the value is damaged.
  std::optional<std::string> get(std::string_view key) const;
  bool contains(std::string_view key) const { return checksums_.contains(key); }
  // The keys that start with `prefix`, in order.
  std::vector<std::string> list(std::string_view prefix) const;

  void put(std::string_view key, std::string_view value);
  // Returns whether the key was there.
  bool remove(std::string_view key);

  // Entries of the store's logs. They never change and the manifest counts them, so they need no
  // place in the table of contents.
  std::string log_entry(std::string_view log, uint64_t number) const;
  void put_log_entry(std::string_view log, uint64_t number, std::string_view value);

 private:
  friend class Catalogue;
  explicit Transaction(Database& database) : database_(database) {}
  void read_contents(uint64_t expected_transaction);
  void write_contents();
  std::string fetch(std::string_view key, std::optional<uint64_t> expected) const;
  uint64_t store(std::string_view key, std::string_view value);

  Database& database_;
  std::map<std::string, uint64_t, std::less<>> checksums_;  // the table of contents
};

// A model's checksummed keys and values. Any number of processes may use it while a learner runs;
// reading needs no write access. The model must exist: see ensure_model in store.h.
class Catalogue {
 public:
  explicit Catalogue(const std::filesystem::path& model);

  std::optional<std::string> get(std::string_view key) const;
  std::vector<std::string> list(std::string_view prefix) const;

  // Blocks no other process. The job must not use this Catalogue itself.
  void read(const std::function<void(const Transaction&)>& job) const;
  // Commits all of the job's changes durably, or none if it throws. Updates take turns, so the job
  // should be brief and must not start another. It is run again if the file has to grow.
  void update(const std::function<void(Transaction&)>& job);

  // Throws if any of LMDB's pages is damaged. Reads and updates check only those that they use.
  void check_pages() const;

  // For the store: builds a catalogue of what `job` puts, and moves it into the model at once.
  static void create(const std::filesystem::path& model,
                     const std::function<void(Transaction&)>& job);
  // For the store: replaces the catalogue by one that holds only what `job` puts.
  void replace(const std::function<void(const Transaction& old, Transaction& fresh)>& job);

 private:
  void take_turn(const std::function<bool(Transaction&)>& job);
  static void stage(const std::filesystem::path& model,
                    const std::function<void(Transaction&)>& job);

  std::filesystem::path model_;
  std::shared_ptr<Database> database_;
};

}  // namespace catena
