#include "store/catalogue/catalogue.h"

#include <zstd.h>

#include <cstring>
#include <format>

#include "schema/capnp_prelude.h"
#include "schema/manifest.capnp.h"
#include "store/catalogue/database.h"
#include "store/catalogue/message.h"
#include "store/error.h"
#include "store/files/directory.h"
#include "store/files/format.h"

namespace catena {
namespace {

// The one value that is stored bare, so that any later format can be told from damage.
constexpr std::string_view kFormatKey = ".format";
constexpr std::string_view kContentsKey = ".contents";
constexpr size_t kLongestKey = 500;
constexpr size_t kCompressFrom = size_t{64} << 10;

// Precedes each value.
struct ValueHeader {
  uint64_t checksum;       // of the key, the next field and the stored bytes
  uint64_t unpacked_size;  // 0 if not compressed
};

uint64_t checksum_of(std::string_view key, uint64_t unpacked_size, std::string_view stored) {
  return checksum(stored, checksum(key, unpacked_size));
}

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string log_key(std::string_view log, uint64_t number) {
  return std::format(".log/{}/{:012}", log, number);
}

}  // namespace

void Transaction::read_contents(uint64_t expected_transaction) {
  uint32_t version = 0;
  if (const auto stored = database_.get(kFormatKey); stored && stored->size() == sizeof version) {
    std::memcpy(&version, stored->data(), sizeof version);
  }
  check_format_version(database_.path(), version);

  Message message(fetch(kContentsKey, std::nullopt));
  const auto contents = message.root<schema::TableOfContents>();
  if (contents.getTransaction() != expected_transaction) {
    throw_damaged(database_.path(), "its pages are not those of its latest commit");
  }
  for (const auto entry : contents.getEntries()) {
    checksums_.emplace(as_view(entry.getKey()), entry.getChecksum());
  }
}

void Transaction::write_contents() {
  capnp::MallocMessageBuilder message;
  auto contents = message.initRoot<schema::TableOfContents>();
  contents.setTransaction(database_.transaction_number());
  auto entries = contents.initEntries(checksums_.size());
  for (unsigned index = 0; const auto& [key, sum] : checksums_) {
    entries[index].setKey(as_data(key));
    entries[index++].setChecksum(sum);
  }
  store(kContentsKey, to_bytes(message));
}

std::string Transaction::fetch(std::string_view key, std::optional<uint64_t> expected) const {
  const auto damaged = [&](std::string_view what) {
    throw_damaged(database_.path(), std::format("the value \"{}\" {}", key, what));
  };
  std::string stored = database_.get(key).value_or("");
  ValueHeader header{};
  if (stored.size() < sizeof header) damaged("is missing");
  std::memcpy(&header, stored.data(), sizeof header);
  stored.erase(0, sizeof header);
  if (header.checksum != checksum_of(key, header.unpacked_size, stored)) {
    damaged("fails its checksum");
  }
  if (expected && header.checksum != *expected) damaged("is out of date");
  if (header.unpacked_size == 0) return stored;

  std::string value(header.unpacked_size, '\0');
  if (ZSTD_decompress(value.data(), value.size(), stored.data(), stored.size()) != value.size()) {
    damaged("cannot be unpacked");
  }
  return value;
}

uint64_t Transaction::store(std::string_view key, std::string_view value) {
  ValueHeader header{};
  std::unique_ptr<char[]> packed;
  if (value.size() >= kCompressFrom) {
    // Unless it saves an eighth, compression runs out of room and the value stays as it is.
    const size_t room = value.size() - value.size() / 8;
    packed = std::make_unique_for_overwrite<char[]>(room);
    const size_t size = ZSTD_compress(packed.get(), room, value.data(), value.size(), 1);
    if (ZSTD_isError(size) == 0) {
      header.unpacked_size = value.size();
      value = {packed.get(), size};
    }
  }
  header.checksum = checksum_of(key, header.unpacked_size, value);
  database_.put(key, {bytes_of(header), value});
  return header.checksum;
}

std::optional<std::string> Transaction::get(std::string_view key) const {
  const auto found = checksums_.find(key);
  if (found == checksums_.end()) return std::nullopt;
  return fetch(key, found->second);
}

std::vector<std::string> Transaction::list(std::string_view prefix) const {
  std::vector<std::string> keys;
  for (auto at = checksums_.lower_bound(prefix);
       at != checksums_.end() && at->first.starts_with(prefix); ++at) {
    if (!at->first.starts_with('.')) keys.push_back(at->first);
  }
  return keys;
}

void Transaction::put(std::string_view key, std::string_view value) {
  if (key.empty() || key.size() > kLongestKey) {
    throw Error("a name in the catalogue has 1 to {} bytes, not {}", kLongestKey, key.size());
  }
  checksums_.insert_or_assign(std::string(key), store(key, value));
}

bool Transaction::remove(std::string_view key) {
  const auto found = checksums_.find(key);
  if (found == checksums_.end()) return false;
  database_.erase(key);
  checksums_.erase(found);
  return true;
}

std::string Transaction::log_entry(std::string_view log, uint64_t number) const {
  return fetch(log_key(log, number), std::nullopt);
}

void Transaction::put_log_entry(std::string_view log, uint64_t number, std::string_view value) {
  store(log_key(log, number), value);
}

Catalogue::Catalogue(const std::filesystem::path& model) : model_(model) {
  require_model(model);
  database_ = Database::open(catalogue_path(model));
}

std::optional<std::string> Catalogue::get(std::string_view key) const {
  std::optional<std::string> value;
  read([&](const Transaction& transaction) { value = transaction.get(key); });
  return value;
}

std::vector<std::string> Catalogue::list(std::string_view prefix) const {
  std::vector<std::string> keys;
  read([&](const Transaction& transaction) { keys = transaction.list(prefix); });
  return keys;
}

void Catalogue::read(const std::function<void(const Transaction&)>& job) const {
  database_->read([&] {
    Transaction transaction(*database_);
    transaction.read_contents(database_->transaction_number());
    job(transaction);
  });
}

void Catalogue::check_pages() const {
  database_->read([&] { database_->check_pages(); });
}

void Catalogue::take_turn(const std::function<bool(Transaction&)>& job) {
  Database::write(catalogue_path(model_), [&](Database& database) {
    // Only a writer replaces a catalogue, so the answer lasts for the job.
    if (database_->is_replaced()) *this = Catalogue(model_);
    Transaction transaction(database);
    transaction.read_contents(database.transaction_number() - 1);
    return job(transaction);
  });
}

void Catalogue::update(const std::function<void(Transaction&)>& job) {
  take_turn([&](Transaction& transaction) {
    job(transaction);
    transaction.write_contents();
    return true;
  });
}

void Catalogue::stage(const std::filesystem::path& model,
                      const std::function<void(Transaction&)>& job) {
  make_directory(staging_path(model));
  Database::create(staging_path(model), [&](Database& database) {
    database.put(kFormatKey, {bytes_of(kFormatVersion)});
    Transaction transaction(database);
    job(transaction);
    transaction.write_contents();
    return true;
  });
}

void Catalogue::create(const std::filesystem::path& model,
                       const std::function<void(Transaction&)>& job) {
  stage(model, job);
  rename_path(staging_path(model), catalogue_path(model));
  sync_directory(model);
}

void Catalogue::replace(const std::function<void(const Transaction&, Transaction&)>& job) {
  take_turn([&](Transaction& old) {
    stage(model_, [&](Transaction& fresh) { job(old, fresh); });
    old.database_.replace_by(staging_path(model_));
    return false;
  });
  *this = Catalogue(model_);
}

}  // namespace catena
