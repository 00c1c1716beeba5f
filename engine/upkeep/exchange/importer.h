#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/format1.h"
#include "engine/model/model.h"
#include "engine/upkeep/exchange/contexts_reader.h"
#include "schema/capnp_prelude.h"
#include "schema/export.capnp.h"

namespace catena {

// Builds a model from the items of an export, trusting none of them. Throws CorruptData, or
// kj::Exception for a malformed item.
class Importer {
 public:
  explicit Importer(Store store) : store_(std::move(store)) {}

  void take(schema::ExportItem::Reader item);
  // Checks the whole model, and checkpoints it. Null if the export has only catalogue values.
  MutableModel* finish();

 private:
  void take_header(schema::ExportItem::Header::Reader header);
  void take_category(schema::ExportCategory::Reader from);
  void take_fitted(schema::ExportItem::Header::Reader header);
  void take_strings(schema::ExportItem::Strings::Reader from);
  void take_piece(schema::ExportItem::Piece::Reader piece, bool is_value);
  Records& records();
  Store& store() { return model_ ? model_->store() : store_; }

  Store store_;  // until the model takes it
  std::optional<MutableModel> model_;
  std::optional<ContextsReader> contexts_;
  std::optional<format1::CountsReader> strings_;  // in place of that
  bool has_header_ = false;
  std::vector<CategoryId> gaps_;
  std::string pieces_;
};

}  // namespace catena
