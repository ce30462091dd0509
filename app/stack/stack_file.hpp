// The stack file: a stack as TOML that people edit and keep in git. docs/stack-file.md has the keys.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/stack/stack.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

inline constexpr int stackFileVersion = 2;

/// Defaults for settings that a layer does not state. They come from options, or from the top level of a stack file.
struct LayerDefaults {
  std::optional<Blend> blend;
  std::optional<Range> range;
  std::optional<LengthUnit> unit;
  std::optional<Positive> positive;
  ReadHints hints;  ///< Only the hints that have an option are used.

  /// Returns a layer with these defaults and no source yet.
  LayerSettings layer() const {
    return {.hints = hints, .range = range, .unit = unit, .positive = positive, .blend = blend.value_or(Blend::add)};
  }
};

bool isStackFileName(const std::filesystem::path& path);

/// Returns the folder that a stack file's paths are relative to. It has no link in it, so `..` means what it seems to.
std::filesystem::path folderOfStackFile(const std::filesystem::path& path);

/// Reads a stack, and makes its paths absolute. Throws FileError with the line and the cause. A file of an older
/// version still has to be migrated, as stackOf does.
Stack readStackFile(const std::filesystem::path& path, const LayerDefaults& typed = {});

/// Whatever was read from a file and has not changed since keeps its text.
std::string stackFileText(const Stack& stack, const std::filesystem::path& path);
/// Writes the stack file alone, or as the last of a commit. saveStack also writes its paint. Throws FileError.
void writeStackFile(const Stack& stack, const std::filesystem::path& path, Commit commit = {});

/// Returns one of a layer's settings as TOML, or nothing if the setting has its default.
std::optional<std::string> textOfSetting(const LayerSettings& layer, std::string_view key,
                                         const std::filesystem::path& folder);

/// Records in a table's trivia how the writer would now spell each value, so that it can later see which have changed.
void noteValues(TomlTrivia& trivia, const Stack& stack, const std::filesystem::path& folder);
void noteValues(TomlTrivia& trivia, const LayerSettings& layer, bool holdsLayers, const std::filesystem::path& folder);
void noteValues(TomlTrivia& trivia, const OutputSettings& output, const std::filesystem::path& folder);
void noteValues(TomlTrivia& trivia, const ViewSettings& view, const std::filesystem::path& folder);

}  // namespace heightstack
