#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "store/system.h"

struct MDB_env;
struct MDB_txn;

namespace catena {

// The LMDB environment in one folder. A process opens each once, and runs one transaction at a
// time. Beside it lies a seal, which names the latest commit: LMDB itself would fall back on the
// one before without a word, or crash, if its file were damaged or cut short.
class Database {
 public:
  static std::shared_ptr<Database> open(const std::string& folder);
  // Makes the folder's files, and syncs them once `job` has filled them.
  static void create(const std::string& folder, const std::function<void(Database&)>& job);

  // The path no longer leads to this database.
  bool is_replaced(const std::string& folder) const { return identify(folder) != folder_.id(); }
  const std::string& path() const { return path_; }

  void read(const std::function<void()>& job);
  // Commits if `job` returns true. Runs it again if the map has to grow.
  void write(const std::function<bool()>& job);

  // These are for jobs. A value lives until the next change.
  uint64_t transaction_number() const;
  std::optional<std::string_view> get(std::string_view key) const;
  void put(std::string_view key, std::initializer_list<std::string_view> parts);
  void erase(std::string_view key);
  // Throws unless every page is in use or free, and none is free twice.
  void check_pages() const;

 private:
  struct Seal;
  struct Close {
    void operator()(MDB_env* environment) const;
    void operator()(MDB_txn* transaction) const;
  };

  Database(const std::string& folder, unsigned flags);
  void check(int code, std::string_view action) const;
  void begin(unsigned flags);
  void resize_map(uint64_t extra);
  Seal read_seal() const;
  void write_seal(uint64_t transaction);

  std::string path_;
  File folder_;  // held open, so that no other folder gets its inode
  bool writable_;
  File data_;
  File seal_;
  std::unique_ptr<MDB_env, Close> environment_;
  std::unique_ptr<MDB_txn, Close> transaction_;
  unsigned table_ = 0;
  uint64_t bytes_put_ = 0;
};

}  // namespace catena
