#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "store/catalogue/lmdb_file.h"
#include "store/files/system.h"

struct MDB_env;
struct MDB_txn;

namespace catena {

// The LMDB database in one folder.
//
// Only writers call LMDB, and only on pages that have been checked. Readers use LmdbCommit, so that
// damage cannot crash them, and so that they take none of LMDB's locks: one that was stopped inside
// those would block every other process. A reader announces the number of the commit that it is
// reading instead. A writer that might reuse that commit's pages leaves the file to the reader, and
// goes on in a copy.
class Database {
 public:
  // Commits by returning true. It is run again if the map has to grow.
  using Change = std::function<bool(Database&)>;

  // For reading. Threads that share it take turns.
  static std::shared_ptr<Database> open(const std::string& folder);
  // Waits for other writers, and for no reader.
  static void write(const std::string& folder, const Change& change);
  // Makes the folder's files, and syncs them once `change` has filled them.
  static void create(const std::string& folder, const Change& change);

  // Later commits go to another file.
  bool is_replaced() const { return identify(path()) != data_.id(); }
  const std::string& path() const { return data_.path(); }

  void read(const std::function<void()>& job);

  // These are for a reader's job or a Change.
  uint64_t transaction_number() const;
  std::optional<std::string> get(std::string_view key);
  // Throws unless every page is sound.
  void check_pages();

  // These are for a Change.
  void put(std::string_view key, std::initializer_list<std::string_view> parts);
  void erase(std::string_view key);
  // Moves the database that was created in `folder` to this one's place, at once and durably. The
  // Change must then return false.
  void replace_by(const std::string& folder);

 private:
  struct Close {
    void operator()(MDB_env* environment) const;
    void operator()(MDB_txn* transaction) const;
  };

  Database(const std::string& folder, File::Mode record_mode);
  void find_latest_commit();
  void put_in_place(const std::string& data);
  void commit(const Change& change, unsigned flags);
  void resize_map(uint64_t extra);
  void record_commit();
  void check(int code, std::string_view action) const;

  std::string folder_;
  File data_;
  File record_;  // holds a CommitRecord; may be closed
  std::mutex reading_;
  std::optional<LmdbCommit> latest_;

  // A writer's:
  bool all_checked_ = false;
  std::unique_ptr<MDB_env, Close> environment_;
  std::unique_ptr<MDB_txn, Close> transaction_;
  unsigned table_ = 0;
  bool changed_ = false;
  uint64_t bytes_put_ = 0;
};

}  // namespace catena
