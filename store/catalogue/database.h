#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "store/files/system.h"

struct MDB_env;
struct MDB_txn;

namespace catena {

// The LMDB environment in one folder.
//
// Readers stay out of LMDB's locks: one that was stopped inside them would block every other
// process, or make the file grow for ever, and one without write access could not take them.
// A reader posts the number of the commit that it is reading instead. A writer that might reuse
// the pages of a posted commit leaves the file to that reader, and goes on in a copy.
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

  // These are for jobs. A value lives until the next change.
  uint64_t transaction_number() const;
  std::optional<std::string_view> get(std::string_view key) const;
  void put(std::string_view key, std::initializer_list<std::string_view> parts);
  void erase(std::string_view key);
  // Throws unless LMDB can safely read and change every page.
  void check_pages() const;

 private:
  enum class Use { kRead, kWrite, kCreate };
  struct Close {
    void operator()(MDB_env* environment) const;
    void operator()(MDB_txn* transaction) const;
  };

  Database(const std::string& folder, Use use);
  void check(int code, std::string_view action) const;
  void resize_map(uint64_t extra);
  void begin(unsigned flags);
  void commit(const Change& change);
  void write_seal(uint64_t transaction);
  bool has_late_reader() const;

  File data_;
  File seal_;
  std::mutex reading_;
  std::unique_ptr<MDB_env, Close> environment_;
  std::unique_ptr<MDB_txn, Close> transaction_;
  unsigned table_ = 0;
  uint64_t bytes_put_ = 0;
};

}  // namespace catena
