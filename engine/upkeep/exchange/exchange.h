#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "engine/input/files.h"

// The portable form of a model: what it has learned, with nothing of how the store lays it out.
// schema/export.capnp describes it.
namespace catena {

using ByteSink = std::function<void(std::string_view)>;

// Streams the latest checkpoint and the catalogue's values. Equal models give equal bytes.
// Its progress counts the bytes of the model that it has been through.
void export_model(
    const std::filesystem::path& path, const ByteSink& sink,
    const InputTick& on_progress = [](const InputProgress&) {});

// Creates a model from an export, which may be "-" for standard input. Unless the export is whole
// and describes a sound model, throws and leaves nothing behind.
void import_model(const std::string& file, const std::filesystem::path& model,
                  const InputTick& on_progress);

}  // namespace catena
