#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/catalogue/catalogue.h"
#include "store/files/journal.h"
#include "store/files/stored_region.h"

namespace catena {

inline constexpr std::string_view kManifestKey = ".manifest";

// A checkpoint with its files open, and whatever has changed since. The manifest is its
// description in the catalogue.
struct Contents {
  struct Log {
    uint64_t saved = 0;
    std::vector<std::string> unsaved;
  };

  // Opens the latest checkpoint. Only the writer asks for Mode::kUpdate.
  static std::unique_ptr<Contents> open(const std::string& model, File::Mode mode);

  std::string manifest(std::string_view new_state) const;
  uint64_t bytes() const;
  StoredRegion* find(std::string_view name) const;
  void visit_log(std::string_view name, const std::function<void(std::string)>& visit) const;
  std::vector<std::string> read_log(std::string_view name) const;
  std::map<std::string, std::string, std::less<>> read_values() const;
  std::string_view state() const { return {state_bytes.data(), state_bytes.size()}; }

  std::string model;  // empty if only in memory
  std::optional<Catalogue> catalogue;
  File announcement;

  uint64_t checkpoint = 0;
  uint64_t generation = 0;
  Journal journal;
  std::vector<std::unique_ptr<StoredRegion>> regions;
  std::map<std::string, Log, std::less<>> logs;
  std::map<std::string, std::string, std::less<>> unsaved_values;
  std::vector<char> state_bytes;  // on the heap, and so aligned
};

}  // namespace catena
