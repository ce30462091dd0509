// Works out an output's files from its settings, and checks that the settings make sense.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/inputs.hpp"
#include "app/mesh/mesh_export.hpp"
#include "app/stack/settings.hpp"

namespace heightstack {

/// Returns the extensions of heightmaps, maps, meshes and shapes, in the form ".png .r16".
std::string exportExtensions();
std::optional<MeshFormat> meshFormatOf(const std::filesystem::path& path);

bool holdsShapes(const OutputSettings& output);

/// Returns whether a setting of this scope can make a difference to this output.
bool isWithin(const OutputSettings& output, OutputScope scope);
/// Clears the settings that cannot, which would only be refused.
void dropWhatDoesNotApply(OutputSettings& output);

constexpr bool isOfWater(std::optional<MapKind> map) { return map >= MapKind::flow && map <= MapKind::pitDepth; }
constexpr bool isOfMaterials(std::optional<MapKind> map) { return map == MapKind::materials || map == MapKind::colour; }
constexpr bool isOfSoil(std::optional<MapKind> map) { return map == MapKind::wear || map == MapKind::deposit; }
/// Returns whether a map holds numbers, which float formats can store, rather than a picture.
constexpr bool holdsNumbers(MapKind map) {
  return map == MapKind::slope || (map >= MapKind::aspect && map <= MapKind::deposit) || map == MapKind::mask;
}

/// Returns the index in the stack of the layer that the output names, or else of the highest that moves soil. Throws
/// UsageError.
std::size_t layerOfMap(const OutputSettings& output, const Stack& stack);

/// One file of an output.
struct OutputPart {
  std::filesystem::path path;
  Rect cells;
};

/// One of so many equal shares of an output's tiles, counted from 1.
struct Share {
  int number = 1;
  int count = 1;
};

/// Tiles [first, end), counted in rows from the north-west, that fill a rectangle.
struct TileRun {
  std::size_t first = 0;
  std::size_t end = SIZE_MAX;
  Rect cells;
};

/// Returns the output's tiles, or one part if it is not tiled. `suffix` goes before a tile's place in each name. Throws
/// UsageError.
std::vector<OutputPart> partsOf(const OutputSettings& output, Size grid, const TileRun& run = {},
                                const std::string& suffix = "");

/// A share's tiles follow one another, so they are at most the end of a row, whole rows, and the start of one.
std::vector<TileRun> runsOf(const OutputSettings& output, Size grid, Share share);

/// Returns what each of an output's rasters adds to its name: one suffix for each layer or material in maps of their
/// weights, or for each four materials in splat maps. Each is unique, and safe in a path.
std::vector<std::string> suffixesOf(const OutputSettings& output, const Stack& stack);

/// Returns the file in which Unreal looks for a RAW file's size, if this output has one.
std::optional<std::filesystem::path> unrealNotesOf(const OutputSettings& output, const std::filesystem::path& part);
/// Returns Unreal's notes file for a RAW file that is about to be replaced, if there is one.
std::optional<std::filesystem::path> staleUnrealNotesOf(const std::filesystem::path& raster);

/// Throws UsageError where the settings contradict each other, or FileError with their line if they have one.
void checkSettings(const OutputSettings& output);

/// Checks each output as checkSettings does, and also refuses a share that would need the whole terrain. Throws
/// FileError if one of the outputs' files cannot or must not be written.
void prepareOutputs(std::span<const OutputSettings> outputs, const Inputs& inputs, const Stack& stack,
                    bool makesFolders, std::optional<Share> share = {});

}  // namespace heightstack
