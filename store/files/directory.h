#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/error.h"
#include "store/files/system.h"

// What a model's directory holds, and who is using it.
namespace catena {

std::string catalogue_path(const std::string& model);
// Where a catalogue is built. With no catalogue beside it, it marks a creation that was cut off.
std::string staging_path(const std::string& model);
std::string arena_path(const std::string& model, std::string_view region, uint64_t generation);
std::string journal_path(const std::string& model, uint64_t generation);
// Whether a region or a log may be called this.
bool is_plain_name(std::string_view name);

bool is_model(const std::string& path);
// Throws, saying what is there instead.
void require_model(const std::string& path);

// The sizes of its arenas, journal and catalogue, added up.
uint64_t disk_use(const std::string& model);

// Counts this process among the model's readers for as long as the file is open.
File announce_reader(const std::string& model);
std::vector<uint64_t> reader_processes(const std::string& model);

// The model has a writer already.
class Busy : public Error {
 public:
  using Error::Error;
};

// The writer's exclusive hold on a directory that is a model, or may become one.
class DirectoryLock {
 public:
  explicit DirectoryLock(std::string model);
  // Leaves nothing of a model that never got its catalogue.
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

  // Throws if the directory was moved or replaced.
  void check_in_place() const;
  void sync() { directory_.sync(); }
  // Before the first file of a new model.
  void begin_creation();
  // Removes the arenas and journals that are not among `kept`, and the staging folder.
  void sweep(const std::vector<std::string>& kept);

 private:
  std::string model_;
  bool made_ = false;
  File directory_;
};

}  // namespace catena
