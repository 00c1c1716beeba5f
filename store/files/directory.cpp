#include "store/files/directory.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <functional>

#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

constexpr std::string_view kStaging = "catalogue.new";

// Processes announce their ids on the directory: readers as they are, the writer above this.
constexpr uint64_t kWriters = uint64_t{1} << 32;

// "<region>.<generation>.arena" or "<generation>.journal".
bool is_data_file(std::string_view name) {
  if (name.ends_with(".arena")) {
    const size_t dot = name.find('.');
    if (!is_plain_name(name.substr(0, dot))) return false;
    name.remove_prefix(dot + 1);
  }
  const size_t digits = name.find_first_not_of("0123456789");
  return digits > 0 && digits < name.size() &&
         (name.substr(digits) == ".arena" || name.substr(digits) == ".journal");
}

bool may_become_model(const std::string& path) {
  const std::vector<std::string> names = list_directory(path);
  const auto others = std::ranges::count_if(names, std::not_fn(is_data_file));
  return names.empty() || (others == 1 && is_directory(staging_path(path)));
}

[[noreturn]] void throw_no_model(const std::string& path, std::string_view remedy) {
  if (!is_directory(path)) throw Error("{}: is a file, and a model is a directory", path);
  if (!may_become_model(path) && std::ranges::any_of(list_directory(path), is_data_file)) {
    throw Error("{}: is missing; restore the model from a copy or an export", catalogue_path(path));
  }
  throw Error("{}: is not a Catena model; {}", path, remedy);
}

}  // namespace

std::string catalogue_path(const std::string& model) { return model + "/catalogue"; }

std::string staging_path(const std::string& model) { return std::format("{}/{}", model, kStaging); }

std::string arena_path(const std::string& model, std::string_view region, uint64_t generation) {
  return std::format("{}/{}.{}.arena", model, region, generation);
}

std::string journal_path(const std::string& model, uint64_t generation) {
  return std::format("{}/{}.journal", model, generation);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= 64 &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

bool is_model(const std::string& path) {
  return identify(catalogue_path(path) + "/data.mdb").has_value();
}

void require_model(const std::string& path) {
  if (is_model(path)) return;
  if (!identify(path))
    throw Error("{}: no such model; {} creates one", path, command_name("train"));
  if (is_directory(path) && may_become_model(path)) {
    throw Error("{}: is not a Catena model yet: it has no checkpoint; {} creates one", path,
                command_name("train"));
  }
  if (!is_model(path))
    throw_no_model(path, std::format("name a directory that {} has made", command_name("train")));
}

uint64_t disk_use(const std::string& model) {
  uint64_t bytes = 0;
  for (const std::string& name : list_directory(model)) {
    const std::string path = std::format("{}/{}", model, name);
    if (path == catalogue_path(model)) bytes += File(path + "/data.mdb", File::Mode::kRead).size();
    if (is_data_file(name)) bytes += File(path, File::Mode::kRead).size();
  }
  return bytes;
}

File announce_reader(const std::string& model) {
  File directory(model, File::Mode::kRead);
  directory.announce(getpid());
  return directory;
}

std::vector<uint64_t> reader_processes(const std::string& model) {
  return File(model, File::Mode::kRead).announced(0, kWriters);
}

DirectoryLock::DirectoryLock(std::string model) : model_(std::move(model)) {
  made_ = make_directory(model_);
  if (!is_directory(model_)) throw_no_model(model_, "");
  try {
    directory_ = File(model_, File::Mode::kRead);
    directory_.announce(kWriters + getpid());
    if (directory_.try_lock_exclusively()) {
      check_in_place();
      if (is_model(model_)) return;
      if (!may_become_model(model_)) {
        throw_no_model(model_, "a new model needs a new or empty directory");
      }
      sweep({});
      return;
    }
  } catch (...) {
    if (made_) remove_empty_directory(model_);
    throw;
  }
  std::string holders;
  for (const uint64_t number : directory_.announced(kWriters, 2 * kWriters)) {
    holders += std::format("{}process {}", holders.empty() ? "" : " or ", number - kWriters);
  }
  throw Busy("{}: is being written by {}; wait for it to finish, or stop it", model_,
             holders.empty() ? "another process" : holders);
}

DirectoryLock::~DirectoryLock() {
  try {
    check_in_place();
    if (identify(catalogue_path(model_))) return;
    if (may_become_model(model_)) sweep({});
    if (made_) remove_empty_directory(model_);
  } catch (const std::exception&) {
    // What stays is marked as unfinished, and the next writer clears it.
  }
}

void DirectoryLock::check_in_place() const {
  if (identify(model_) != directory_.id()) {
    throw Error("{}: was moved or removed while being written; it keeps its last checkpoint",
                model_);
  }
}

void DirectoryLock::begin_creation() {
  make_directory(staging_path(model_));
  sync();
  if (made_) sync_directory(model_ + "/..");
}

void DirectoryLock::sweep(const std::vector<std::string>& kept) {
  bool removed = false;
  for (const std::string& name : list_directory(model_)) {
    const std::string path = std::format("{}/{}", model_, name);
    if (!is_data_file(name) || std::ranges::find(kept, path) != kept.end()) continue;
    remove_path(path);
    removed = true;
  }
  if (!identify(staging_path(model_))) return;
  if (removed) sync();  // the sign of an unfinished model must outlast its files
  remove_path(staging_path(model_));
}

}  // namespace catena
