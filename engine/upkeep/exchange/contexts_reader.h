#pragma once

#include <string>
#include <vector>

#include "schema/capnp_prelude.h"
#include "schema/export.capnp.h"
#include "store/records/counts.h"

namespace catena {

// Fills empty counts from an export's items of contexts, trusting none. Throws CorruptData.
class ContextsReader {
 public:
  explicit ContextsReader(Counts& counts) : counts_(counts) {}

  void take(schema::ExportItem::Contexts::Reader item);
  // Throws if the last table is not whole.
  void finish() const;

 private:
  void add_waiting();

  Counts& counts_;
  uint32_t table_ = 0;
  uint64_t promised_ = 0;  // contexts of that table
  uint64_t taken_ = 0;
  // What has been taken but not yet added.
  std::string texts_, more_successors_;
  std::vector<Successor> successors_;
};

}  // namespace catena
