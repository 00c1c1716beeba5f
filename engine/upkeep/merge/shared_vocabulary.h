#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "engine/model/model.h"

// Models that are to be merged must cut text alike, so they all start from one model's categories.
namespace catena {

// The names of the vocabularies that a model descends from.
constexpr std::string_view kVocabularyLog = "vocabulary";

// A digest of the composed categories, whatever their ids.
std::string vocabulary_name(const Model& model);
// That name, and those of the vocabularies that `model` descends from.
std::set<std::string> vocabulary_lineage(const Model& model);

// Creates a model with the settings and the categories of `source`, but none of its frequencies,
// edges or counts. `asked` overrides settings. Until the model is merged, automatic composition
// keeps to the length that `source` aims for. A model that exists is opened if it started from the
// same categories, and refused if not.
std::unique_ptr<MutableModel> open_with_vocabulary(const std::filesystem::path& path,
                                                   const Model& source, SettingValues asked);

}  // namespace catena
