#include "store/catalogue/database.h"

#include <kj/common.h>
#include <lmdb.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "store/catalogue/commit_record.h"
#include "store/error.h"
#include "store/files/format.h"

namespace catena {
namespace {

constexpr uint64_t kSpareMap = uint64_t{8} << 20;
constexpr size_t kLockFileSize = 8192;

struct MapFull {};

std::string data_path(const std::string& folder) { return folder + "/data.mdb"; }
std::string record_path(const std::string& folder) { return folder + "/seal"; }

MDB_val value_of(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

void append_zeros(File file, size_t size) {
  file.write(file.size(), std::string(size, '\0').data(), size);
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

Database::Database(const std::string& folder, File::Mode record_mode)
    : folder_(folder), data_(data_path(folder), File::Mode::kRead) {
  if (identify(record_path(folder))) record_ = File(record_path(folder), record_mode);
}

std::shared_ptr<Database> Database::open(const std::string& folder) {
  return std::shared_ptr<Database>(new Database(folder, File::Mode::kRead));
}

void Database::write(const std::string& folder, const Change& change) {
  // Also keeps a process from opening LMDB's lock file twice, which would drop its locks on it.
  File turn(folder, File::Mode::kRead);
  turn.lock_exclusively();
  const std::string spare = folder + "/data.spare";
  if (identify(spare)) remove_path(spare);

  while (true) {
    Database database(folder, File::Mode::kUpdate);
    database.find_latest_commit();
    // If LMDB was misled about which pages are free, a commit would turn harmless damage into loss.
    if (CommitRecord::read(database.record_).digest != database.latest_->allocation_digest()) {
      database.check_pages();
      turn.sync();  // a writer that was killed in put_in_place may have left the name unsynced
    }
    // A commit spares the pages of the two before it.
    const uint64_t spared = std::max<uint64_t>(database.latest_->number(), 1) - 1;
    if (database.data_.announced(0, spared).empty()) return database.commit(change, 0);
    copy_file(database.data_, spare);
    database.put_in_place(spare);
  }
}

void Database::create(const std::string& folder, const Change& change) {
  // LMDB writes its lock file through a mapping, where a hole on a full disk would be a SIGBUS.
  append_zeros({folder + "/lock.mdb", File::Mode::kCreate}, kLockFileSize);
  File record(record_path(folder), File::Mode::kCreate);
  CommitRecord().write(record);
  File data(data_path(folder), File::Mode::kCreate);
  Database database(folder, File::Mode::kUpdate);
  database.all_checked_ = true;
  database.commit(change, MDB_NOLOCK | MDB_NOSYNC);
  data.sync();
  sync_directory(folder);
}

void Database::replace_by(const std::string& folder) { put_in_place(data_path(folder)); }

void Database::put_in_place(const std::string& data) {
  if (record_.is_open()) {  // the new file may number its commits anew
    CommitRecord().write(record_);
    record_.sync();
  }
  replace_path(data, path());
  sync_directory(folder_);
}

void Database::find_latest_commit() {
  const CommitRecord record = CommitRecord::read(record_);
  latest_.emplace(data_);
  if (latest_->number() >= record.number && data_.size() >= record.file_size) return;
  if (is_replaced()) return;  // the record is of the file that took this one's place
  throw_damaged(
      path(), latest_->number() < record.number ? "its latest commit is gone" : "it is cut short");
}

void Database::read(const std::function<void()>& job) {
  const std::lock_guard lock(reading_);
  for (bool done = false; !done;) {
    KJ_DEFER(data_.withdraw_announcements());
    find_latest_commit();
    data_.announce(latest_->number());
    // If a commit came in between, the writer after it may have missed the announcement.
    done = LmdbCommit(data_) == *latest_;
    if (done) job();
  }
}

void Database::commit(const Change& change, unsigned flags) {
  MDB_env* environment = nullptr;
  check(mdb_env_create(&environment), "open");
  environment_.reset(environment);
  resize_map(0);
  check(mdb_env_open(environment, folder_.c_str(), flags | MDB_NOTLS, 0600), "open");

  for (uint64_t extra = 0;;) {
    MDB_txn* transaction = nullptr;
    check(mdb_txn_begin(environment, nullptr, 0, &transaction), "read");
    transaction_.reset(transaction);
    check(mdb_dbi_open(transaction, nullptr, 0, &table_), "read");
    changed_ = false;
    bytes_put_ = 0;
    try {
      if (!change(*this)) return;
      check(mdb_txn_commit(transaction_.release()), "write");
      return record_commit();
    } catch (const MapFull&) {
      transaction_.reset();
      extra = std::max(2 * extra, bytes_put_ + kSpareMap);
      resize_map(extra);
    }
  }
}

void Database::resize_map(uint64_t extra) {
  const uint64_t size = (data_.size() + extra) / kSpareMap * kSpareMap + 2 * kSpareMap;
  check(mdb_env_set_mapsize(environment_.get(), size), "map");
}

void Database::record_commit() try {
  if (!record_.is_open()) return;
  const LmdbCommit made(data_);
  CommitRecord{made.number(), std::min(data_.size(), made.bytes()), made.allocation_digest()}.write(
      record_);
} catch (const std::exception&) {
  // The commit stands, and a record may be out of date.
}

void Database::check(int code, std::string_view action) const {
  if (code == MDB_SUCCESS) return;
  if (code == MDB_MAP_FULL) throw MapFull{};
  if (code == ENOMEM) throw std::bad_alloc();
  // LMDB reports a short write as EIO. One more write throws the cause, such as a full disk.
  if (code == EIO) append_zeros({path(), File::Mode::kUpdate}, kLockFileSize);
  if (code > 0) throw_system_error(path(), action, code);
  throw_damaged(path(), mdb_strerror(code));
}

uint64_t Database::transaction_number() const {
  return transaction_ ? mdb_txn_id(transaction_.get()) : latest_->number();
}

void Database::check_pages() {
  latest_->check_all();
  all_checked_ = true;
}

std::optional<std::string> Database::get(std::string_view key) {
  if (latest_ && !changed_) return latest_->find(key);
  if (!all_checked_) latest_->check_path(key);
  MDB_val name = value_of(key);
  MDB_val value{};
  const int code = mdb_get(transaction_.get(), table_, &name, &value);
  if (code == MDB_NOTFOUND) return std::nullopt;
  check(code, "read");
  return std::string(static_cast<const char*>(value.mv_data), value.mv_size);
}

void Database::put(std::string_view key, std::initializer_list<std::string_view> parts) {
  if (!all_checked_) latest_->check_path(key);
  changed_ = true;
  MDB_val name = value_of(key);
  MDB_val value{};
  for (const std::string_view part : parts) value.mv_size += part.size();
  bytes_put_ += value.mv_size;
  check(mdb_put(transaction_.get(), table_, &name, &value, MDB_RESERVE), "write");
  char* next = static_cast<char*>(value.mv_data);
  for (const std::string_view part : parts) next = std::ranges::copy(part, next).out;
}

void Database::erase(std::string_view key) {
  if (!all_checked_) check_pages();  // LMDB may join a page to its neighbours
  changed_ = true;
  MDB_val name = value_of(key);
  check(mdb_del(transaction_.get(), table_, &name, nullptr), "write");
}

}  // namespace catena
