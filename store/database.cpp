#include "store/database.h"

#include <lmdb.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "store/error.h"
#include "store/format.h"

namespace catena {
namespace {

constexpr uint64_t kSpareMap = uint64_t{8} << 20;
// Readers hold a slot only within a transaction.
constexpr unsigned kReaderSlots = 126;
constexpr size_t kLockFileSize = 8192;

struct MapFull {};

// Guards all use of LMDB. Opening and closing too: closing any descriptor of a lock file drops the
// whole process's locks on it.
std::recursive_mutex& lmdb_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

MDB_val value_of(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

MDB_envinfo info_of(MDB_env* environment) {
  MDB_envinfo info{};
  mdb_env_info(environment, &info);
  return info;
}

}  // namespace

struct Database::Seal {
  uint64_t transaction = 0;
  uint64_t file_size = 0;
  uint64_t check = 0;

  uint64_t expected_check() const { return checksum(this, offsetof(Seal, check)); }
};

void Database::Close::operator()(MDB_env* environment) const { mdb_env_close(environment); }
void Database::Close::operator()(MDB_txn* transaction) const { mdb_txn_abort(transaction); }

std::shared_ptr<Database> Database::open(const std::string& folder) {
  struct Shared {
    std::unique_ptr<Database> database;
    size_t users = 0;
  };
  static auto& opened = *new std::map<FileId, Shared>;  // may be needed while statics are destroyed

  const std::lock_guard lock(lmdb_mutex());
  while (true) {
    const File pinned(folder, File::Mode::kRead);
    const FileId id = pinned.id();
    if (!opened.contains(id)) {
      const std::string lock_file = folder + "/lock.mdb";
      const bool writable =
          may_write(folder + "/data.mdb") && may_write(identify(lock_file) ? lock_file : folder);
      try {
        std::unique_ptr<Database> database(
            new Database(folder, writable ? 0 : MDB_RDONLY | MDB_NOLOCK));
        if (identify(folder) != id) continue;  // its files may come from either folder
        opened[id].database = std::move(database);
      } catch (const Error&) {
        if (identify(folder) == id) throw;
        continue;
      }
    }
    ++opened[id].users;
    return {opened[id].database.get(), [id](Database*) {
              const std::lock_guard closing(lmdb_mutex());
              if (--opened[id].users == 0) opened.erase(id);
            }};
  }
}

void Database::create(const std::string& folder, const std::function<void(Database&)>& job) {
  // LMDB writes its lock file through a mapping, where a hole on a full disk would be a SIGBUS.
  const std::string zeros(kLockFileSize, '\0');
  File(folder + "/lock.mdb", File::Mode::kCreate).write(0, zeros.data(), zeros.size());
  File(folder + "/seal", File::Mode::kCreate).write(0, zeros.data(), sizeof(Seal));
  File data(folder + "/data.mdb", File::Mode::kCreate);
  Database database(folder, MDB_NOSYNC | MDB_NOLOCK);
  job(database);
  data.sync();
  sync_directory(folder);
}

Database::Database(const std::string& folder, unsigned flags)
    : path_(folder + "/data.mdb"),
      folder_(folder, File::Mode::kRead),
      writable_((flags & MDB_RDONLY) == 0),
      data_(path_, File::Mode::kRead) {
  if (const std::string seal = folder + "/seal"; identify(seal)) {
    seal_ = File(seal, writable_ ? File::Mode::kUpdate : File::Mode::kRead);
  }
  // LMDB would take an empty file for a new one.
  const uint64_t least =
      (flags & MDB_NOSYNC) != 0 ? 0 : std::max<uint64_t>(read_seal().file_size, 1);
  if (data_.size() < least) throw_damaged(path_, "it is cut short");

  MDB_env* environment = nullptr;
  check(mdb_env_create(&environment), "open");
  environment_.reset(environment);
  check(mdb_env_set_maxreaders(environment, kReaderSlots), "open");
  resize_map(0);
  check(mdb_env_open(environment, folder.c_str(), flags | MDB_NOTLS, 0600), "open");
}

void Database::check(int code, std::string_view action) const {
  if (code == MDB_SUCCESS) return;
  if (code == MDB_MAP_FULL) throw MapFull{};
  if (code == ENOMEM) throw std::bad_alloc();
  if (code > 0) throw_system_error(path_, action, code);
  throw_damaged(path_, mdb_strerror(code));
}

void Database::resize_map(uint64_t extra) {
  const uint64_t size = (data_.size() + extra) / kSpareMap * kSpareMap + 2 * kSpareMap;
  const int code = mdb_env_set_mapsize(environment_.get(), size);
  if (code != MDB_SUCCESS) environment_.reset();  // it has lost its map
  check(code, "map");
}

Database::Seal Database::read_seal() const {
  // It is never synced, so a power cut may leave it old or torn; it is never ahead.
  Seal seal;
  if (seal_.is_open() && seal_.size() >= sizeof seal) seal_.read(0, &seal, sizeof seal);
  return seal.check == seal.expected_check() ? seal : Seal{};
}

void Database::write_seal(uint64_t transaction) {
  if (!seal_.is_open()) return;
  MDB_stat pages{};
  mdb_env_stat(environment_.get(), &pages);
  const uint64_t used = (info_of(environment_.get()).me_last_pgno + 1) * pages.ms_psize;
  Seal seal{transaction, std::min(data_.size(), used)};
  seal.check = seal.expected_check();
  try {
    seal_.write(0, &seal, sizeof seal);
  } catch (const Error&) {
    // The commit stands, and an old seal is allowed for.
  }
}

void Database::begin(unsigned flags) {
  if (!environment_) throw std::bad_alloc();
  if (transaction_) throw Error("{}: a transaction is open already", path_);
  const uint64_t sealed = read_seal().transaction;
  const bool reading = (flags & MDB_RDONLY) != 0;
  MDB_txn* transaction = nullptr;
  for (bool resized = false;;) {
    if (!reading) mdb_reader_check(environment_.get(), nullptr);  // dead readers pin pages
    const uint64_t size = data_.size();
    const int code = mdb_txn_begin(environment_.get(), nullptr, flags, &transaction);
    if (code == MDB_MAP_RESIZED && (!resized || size != data_.size())) {
      resize_map(0);
      resized = true;
    } else if (code == MDB_READERS_FULL) {
      mdb_reader_check(environment_.get(), nullptr);
      std::this_thread::yield();
    } else {
      check(code, "read");
      break;
    }
  }
  std::unique_ptr<MDB_txn, Close> begun(transaction);
  const uint64_t latest = mdb_txn_id(transaction) - (reading ? 0 : 1);
  if (latest < sealed) throw_damaged(path_, "its latest commit is gone");
  check(mdb_dbi_open(transaction, nullptr, 0, &table_), "read");
  transaction_ = std::move(begun);
}

void Database::read(const std::function<void()>& job) {
  const std::lock_guard lock(lmdb_mutex());
  begin(MDB_RDONLY);
  try {
    job();
  } catch (...) {
    transaction_.reset();
    throw;
  }
  transaction_.reset();
}

void Database::write(const std::function<bool()>& job) {
  const std::lock_guard lock(lmdb_mutex());
  if (!writable_) throw_system_error(path_, "write", EACCES);
  for (uint64_t extra = 0;;) {
    begin(0);
    bytes_put_ = 0;
    try {
      const uint64_t number = transaction_number();
      if (!job()) return transaction_.reset();
      check(mdb_txn_commit(transaction_.release()), "write");
      return write_seal(number);
    } catch (const MapFull&) {
      transaction_.reset();
      extra = std::max(2 * extra, bytes_put_ + kSpareMap);
      resize_map(extra);
    } catch (...) {
      transaction_.reset();
      throw;
    }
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

void Database::check_pages() const {
  constexpr MDB_dbi kFreePages = 0;  // lists of page numbers, each led by its length
  constexpr size_t kMetaPages = 2;
  // A later commit may have added pages, and then only the upper bound is known.
  const MDB_envinfo info = info_of(environment_.get());
  size_t used = kMetaPages;
  for (const MDB_dbi table : {kFreePages, table_}) {
    MDB_stat pages{};
    check(mdb_stat(transaction_.get(), table, &pages), "read");
    used += pages.ms_branch_pages + pages.ms_leaf_pages + pages.ms_overflow_pages;
  }

  MDB_cursor* opened = nullptr;
  check(mdb_cursor_open(transaction_.get(), kFreePages, &opened), "read");
  const std::unique_ptr<MDB_cursor, void (*)(MDB_cursor*)> cursor(opened, mdb_cursor_close);
  std::set<size_t> free;
  MDB_val key{};
  MDB_val list{};
  for (int code = 0; (code = mdb_cursor_get(opened, &key, &list, MDB_NEXT)) != MDB_NOTFOUND;) {
    check(code, "read");
    const auto word = [&](size_t index) {
      if (index >= list.mv_size / sizeof(size_t)) throw_damaged(path_, "a list of pages is short");
      size_t value = 0;
      std::memcpy(&value, static_cast<const char*>(list.mv_data) + index * sizeof value,
                  sizeof value);
      return value;
    };
    for (size_t index = word(0); index > 0; --index) {
      const size_t page = word(index);
      if (page < kMetaPages || page > info.me_last_pgno || !free.insert(page).second) {
        throw_damaged(path_, fmt::format("page {} cannot be free", page));
      }
    }
  }
  if (info.me_last_txnid == transaction_number() && used + free.size() != info.me_last_pgno + 1) {
    throw_damaged(path_, "its pages do not add up");
  }
}

}  // namespace catena
