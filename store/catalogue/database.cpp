#include "store/catalogue/database.h"

#include <kj/common.h>
#include <lmdb.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "store/catalogue/lmdb_file.h"
#include "store/error.h"
#include "store/files/format.h"
#include "store/files/seal.h"

namespace catena {
namespace {

constexpr uint64_t kSpareMap = uint64_t{8} << 20;
constexpr size_t kLockFileSize = 8192;

struct MapFull {};

std::string data_path(const std::string& folder) { return folder + "/data.mdb"; }

MDB_val value_of(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

MDB_envinfo info_of(MDB_env* environment) {
  MDB_envinfo info{};
  mdb_env_info(environment, &info);
  return info;
}

void copy_file(const File& from, const std::string& path) try {
  File to(path, File::Mode::kCreate);
  std::vector<std::byte> piece(size_t{1} << 20);
  for (uint64_t done = 0, size = from.size(); done < size; done += piece.size()) {
    piece.resize(std::min<uint64_t>(piece.size(), size - done));
    from.read(done, piece.data(), piece.size());
    to.write(done, piece.data(), piece.size());
  }
  to.sync();
} catch (const Error&) {
  remove_path(path);  // gives a full disk its space back
  throw;
}

}  // namespace

void Database::Close::operator()(MDB_env* environment) const { mdb_env_close(environment); }
void Database::Close::operator()(MDB_txn* transaction) const { mdb_txn_abort(transaction); }

std::shared_ptr<Database> Database::open(const std::string& folder) {
  while (true) {
    // If this is replaced meanwhile, the files that were opened may not belong together.
    const File data(data_path(folder), File::Mode::kRead);
    try {
      std::shared_ptr<Database> database(new Database(folder, Use::kRead));
      if (identify(data.path()) == data.id()) return database;
    } catch (const Error&) {
      if (identify(data.path()) == data.id()) throw;
    }
  }
}

void Database::write(const std::string& folder, const Change& change) {
  const std::string spare = folder + "/data.spare";
  while (true) {
    // Also keeps a process from opening LMDB's lock file twice, which would drop its locks on it.
    File turn(folder, File::Mode::kRead);
    turn.lock_exclusively();
    if (identify(folder) != turn.id()) continue;
    if (identify(spare)) {
      turn.sync();  // nothing is committed to a copy before its name is durable
      remove_path(spare);
    }

    Database database(folder, Use::kWrite);
    database.check_pages();  // or a commit could turn harmless damage into loss
    if (!database.has_late_reader()) return database.commit(change);
    copy_file(database.data_, spare);
    exchange_paths(spare, database.path());
  }
}

void Database::create(const std::string& folder, const Change& change) {
  // LMDB writes its lock file through a mapping, where a hole on a full disk would be a SIGBUS.
  const std::string zeros(kLockFileSize, '\0');
  File(folder + "/lock.mdb", File::Mode::kCreate).write(0, zeros.data(), zeros.size());
  File seal(folder + "/seal", File::Mode::kCreate);
  Seal().write(seal);
  File data(data_path(folder), File::Mode::kCreate);
  Database(folder, Use::kCreate).commit(change);
  data.sync();
  sync_directory(folder);
}

Database::Database(const std::string& folder, Use use)
    : data_(data_path(folder), File::Mode::kRead) {
  if (const std::string seal = folder + "/seal"; identify(seal)) {
    seal_ = File(seal, use == Use::kRead ? File::Mode::kRead : File::Mode::kUpdate);
  }
  const uint64_t sealed_size = Seal::read(seal_).file_size;
  if (data_.size() < sealed_size) throw_damaged(path(), "it is cut short");
  if (use != Use::kCreate) check_lmdb_header(data_);

  MDB_env* environment = nullptr;
  check(mdb_env_create(&environment), "open");
  environment_.reset(environment);
  resize_map(0);
  const unsigned flags = use == Use::kRead     ? MDB_NOLOCK | MDB_RDONLY
                         : use == Use::kCreate ? MDB_NOLOCK | MDB_NOSYNC
                                               : 0;
  check(mdb_env_open(environment, folder.c_str(), flags | MDB_NOTLS, 0600), "open");
}

void Database::check(int code, std::string_view action) const {
  if (code == MDB_SUCCESS) return;
  if (code == MDB_MAP_FULL) throw MapFull{};
  if (code == ENOMEM) throw std::bad_alloc();
  if (code > 0) throw_system_error(path(), action, code);
  throw_damaged(path(), mdb_strerror(code));
}

void Database::resize_map(uint64_t extra) {
  const uint64_t size = (data_.size() + extra) / kSpareMap * kSpareMap + 2 * kSpareMap;
  const int code = mdb_env_set_mapsize(environment_.get(), size);
  if (code != MDB_SUCCESS) environment_.reset();  // it has lost its map
  check(code, "map");
}

void Database::begin(unsigned flags) {
  if (!environment_) throw std::bad_alloc();
  const uint64_t sealed = Seal::read(seal_).transaction;
  MDB_txn* transaction = nullptr;
  int code = mdb_txn_begin(environment_.get(), nullptr, flags, &transaction);
  for (uint64_t size = 0; code == MDB_MAP_RESIZED && size != data_.size();) {
    size = data_.size();
    resize_map(0);
    code = mdb_txn_begin(environment_.get(), nullptr, flags, &transaction);
  }
  check(code, "read");
  std::unique_ptr<MDB_txn, Close> begun(transaction);
  const uint64_t latest = mdb_txn_id(transaction) - (flags == MDB_RDONLY ? 0 : 1);
  if (latest < sealed && !is_replaced()) throw_damaged(path(), "its latest commit is gone");
  check(mdb_dbi_open(transaction, nullptr, 0, &table_), "read");
  transaction_ = std::move(begun);
}

void Database::read(const std::function<void()>& job) {
  const std::lock_guard lock(reading_);
  for (bool done = false; !done;) {
    KJ_DEFER({
      transaction_.reset();
      data_.withdraw_posts();
    });
    begin(MDB_RDONLY);
    const uint64_t number = transaction_number();
    data_.post(number);
    // After a later commit, some writer may have looked before the post was up.
    done = info_of(environment_.get()).me_last_txnid == number;
    if (done) job();
  }
}

// A write spares the pages of the last two commits.
bool Database::has_late_reader() const {
  const uint64_t latest = info_of(environment_.get()).me_last_txnid;
  return !data_.posted(0, std::max<uint64_t>(latest, 1) - 1).empty();
}

void Database::commit(const Change& change) {
  for (uint64_t extra = 0;;) {
    begin(0);
    bytes_put_ = 0;
    try {
      const uint64_t number = transaction_number();
      if (!change(*this)) return;
      check(mdb_txn_commit(transaction_.release()), "write");
      return write_seal(number);
    } catch (const MapFull&) {
      transaction_.reset();
      extra = std::max(2 * extra, bytes_put_ + kSpareMap);
      resize_map(extra);
    }
  }
}

void Database::write_seal(uint64_t transaction) {
  if (!seal_.is_open()) return;
  MDB_stat pages{};
  mdb_env_stat(environment_.get(), &pages);
  const uint64_t used = (info_of(environment_.get()).me_last_pgno + 1) * pages.ms_psize;
  try {
    Seal{transaction, std::min(data_.size(), used)}.write(seal_);
  } catch (const Error&) {
    // The commit stands, and an old seal is allowed for.
  }
}

uint64_t Database::transaction_number() const { return mdb_txn_id(transaction_.get()); }

std::optional<std::string_view> Database::get(std::string_view key) const {
  MDB_val name = value_of(key);
  MDB_val value{};
  const int code = mdb_get(transaction_.get(), table_, &name, &value);
  if (code == MDB_NOTFOUND) return std::nullopt;
  check(code, "read");
  return std::string_view(static_cast<const char*>(value.mv_data), value.mv_size);
}

void Database::put(std::string_view key, std::initializer_list<std::string_view> parts) {
  MDB_val name = value_of(key);
  MDB_val value{};
  for (const std::string_view part : parts) value.mv_size += part.size();
  bytes_put_ += value.mv_size;
  check(mdb_put(transaction_.get(), table_, &name, &value, MDB_RESERVE), "write");
  char* next = static_cast<char*>(value.mv_data);
  for (const std::string_view part : parts) next = std::ranges::copy(part, next).out;
}

void Database::erase(std::string_view key) {
  MDB_val name = value_of(key);
  check(mdb_del(transaction_.get(), table_, &name, nullptr), "write");
}

void Database::check_pages() const { check_lmdb_pages(data_); }

}  // namespace catena
