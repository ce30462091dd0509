#include "app/export/output_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "app/export/input_guard.hpp"
#include "app/export/presets.hpp"
#include "app/io/raster_file.hpp"
#include "app/io/tile_names.hpp"
#include "app/stack/settings.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/stack/tree.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr Named<MeshFormat> meshExtensions[] = {
    {".glb", MeshFormat::glb}, {".obj", MeshFormat::obj}, {".stl", MeshFormat::stl}};
constexpr std::size_t mostTiles = 100'000;
constexpr std::string_view scopeNames[] = {"all outputs",
                                           "heightmaps and maps",
                                           "16-bit heightmaps",
                                           "GeoTIFF",
                                           "rasters in tiles",
                                           "meshes",
                                           "meshes and maps of slopes",
                                           "maps of a mask, of wear and of deposit",
                                           "maps of convexity and occlusion",
                                           "maps of flow, basins and pit depth"};

std::string_view extensionsOfMap(MapKind map, std::optional<Preset> preset) {
  if (map == MapKind::materials && preset == Preset::godot) return ".exr";
  if (holdsNumbers(map)) return ".tif .tiff .asc .exr .r32 .png .r16 .raw";
  return map == MapKind::hillshade || map == MapKind::topLayer ? ".png .tif .tiff" : ".png";
}

void requireExtension(const fs::path& file, std::string_view extensions, const std::string& subject) {
  if (!hasExtensionAmong(file, extensions))
    throw UsageError(fmt::format("{}: {} must be one of {}", file.string(), subject, extensions));
}

void checkCoherent(const OutputSettings& output) {
  requireExtension(output.file, exportExtensions(), "the output's extension");
  const OutputSettings unset;
  forEachSetting(
      [&](const SettingInfo& info, const auto& value, const auto& none) {
        if (value == none || isWithin(output, info.scope)) return;
        throw UsageError(fmt::format("{} takes no {}, which is for {}", output.file.string(),
                                     output.written.trivia ? std::string(info.key) : optionFor(info, none),
                                     scopeNames[static_cast<int>(info.scope)]));
      },
      output, unset);
  if (output.map)
    requireExtension(output.file, extensionsOfMap(*output.map, output.preset),
                     fmt::format("a {} map", nameOf(*output.map)));
  if (output.map == MapKind::mask && !output.layer)
    throw UsageError("a mask map needs ⟨layer⟩, with the name of a layer");
  if (output.preset && !output.map && !holdsShapes(output)) {
    requireExtension(output.file, extensionsFor(*output.preset),
                     fmt::format("a heightmap for {}", nameOf(*output.preset)));
  }
  if (output.range && output.range->low == output.range->high)
    throw UsageError("the ends of the output's range must differ");
  if (output.range && output.preset && output.range->low > output.range->high)
    throw UsageError("an engine takes black for its lowest ground; give the output's range from low to high");
  if (output.tiles.value_or(Size{}).cells() > mostTiles)
    throw UsageError(fmt::format("an output has {} tiles at most", mostTiles));
}

void checkCanBeShared(const OutputSettings& output) {
  const auto refuseIf = [&](bool isWrong, const char* cause) {
    if (isWrong) throw UsageError(fmt::format("{}: with ⟨part⟩, {}", output.file.string(), cause));
  };
  const bool isMesh = meshFormatOf(output.file).has_value();
  refuseIf(!output.tiles && !holdsShapes(output), "give ⟨tiles⟩, which the parts share out");
  refuseIf(isWithin(output, OutputScope::greys) && !output.range,
           "give ⟨out_range⟩, since no part sees all the heights");
  refuseIf(output.maxTriangles.has_value(), "give ⟨max_error⟩ in place of ⟨max_triangles⟩, which counts all tiles");
  refuseIf(isMesh && !output.maxError, "give ⟨max_error⟩, since no part sees the whole relief");
  refuseIf(output.solid, "there can be no ⟨solid⟩, whose base lies under the lowest point of all");
}

/// Tiles from another tiling would be read back as part of this one.
void refuseStrayTiles(const OutputSettings& output, const std::vector<std::string>& suffixes) {
  const Size tiles = output.tiles.value_or(Size{});
  std::set<std::string> names;
  for (const std::string& suffix : suffixes) names.insert(output.file.stem().string() + suffix);
  for (const fs::path& file : fs::directory_iterator(absolute(output.file).parent_path())) {
    const std::optional<TileName> tile = tileNameOf(file);
    if (!tile || !names.contains(tile->name) || file.extension() != output.file.extension()) continue;
    if (tile->x >= tiles.width || tile->y >= tiles.height) {
      throw FileError(
          file, "it is left from another tiling, and would be taken as part of this one; move the old tiles away");
    }
  }
}

/// Unreal reads "bpp", and other exporters write "bbp".
bool statesBitDepth(std::string_view json) { return json.contains(R"("bpp")") || json.contains(R"("bbp")"); }

std::vector<std::string> suffixesByName(std::span<const LayerSettings> layers) {
  constexpr std::size_t longest = 100;
  std::set<std::string> taken;
  std::vector<std::string> suffixes;
  for (const LayerSettings& layer : layers) {
    std::string name = "_";
    for (const char letter : printable(layer.name)) {
      if (name.size() >= longest && !continuesLetter(letter)) break;
      name += !std::string_view("/\\:*?\"<>| ").contains(letter) ? letter : '_';
    }
    std::string suffix = name;
    for (std::size_t n = suffixes.size() + 1; !taken.insert(lowerCase(suffix)).second; ++n)
      suffix = fmt::format("{}_{}", name, n);
    suffixes.push_back(suffix);
  }
  return suffixes;
}

std::vector<fs::path> checkedFilesOf(const OutputSettings& output, const Inputs& inputs, const Stack& stack,
                                     Share share) {
  if (holdsShapes(output)) {
    checkWritable(output.file);
    refuseOutputsAmongInputs({&output.file, 1}, inputs, stack);
    return {output.file};
  }
  if (isOfMaterials(output.map) &&
      std::ranges::none_of(rolesOf(stack) | std::views::drop(firstMaterialIn(stack.layers)), &LayerRole::isUsed)) {
    throw UsageError(fmt::format("{}: there is no {} map to write, since no [[material]] is in use",
                                 output.file.string(), nameOf(output.map.value_or(MapKind{}))));
  }
  const std::vector<std::string> suffixes = suffixesOf(output, stack);
  if (isWithin(output, OutputScope::mapsOfLayers)) layerOfMap(output, stack);
  std::vector<fs::path> paths;
  for (const std::string& suffix : suffixes) {
    for (const TileRun& run : runsOf(output, {maxSide, maxSide}, share)) {
      for (const OutputPart& part : partsOf(output, {maxSide, maxSide}, run, suffix)) paths.push_back(part.path);
    }
  }
  for (const fs::path& path : paths) {
    const FileHandle lock = lockFolderOf(path);
    (meshFormatOf(path) ? checkWritable : checkRasterWritable)(path);
    const std::optional<fs::path> notes = unrealNotesOf(output, path);
    if (notes && exists(*notes) && !statesBitDepth(InputFile(*notes).head(1024))) {
      throw FileError(*notes, "Unreal looks here for the heightmap's size, and it is some other file; move it away");
    }
  }
  refuseOutputsAmongInputs(paths, inputs, stack, output.tiles.value_or(Size{}).cells() > 1);
  if (output.tiles) refuseStrayTiles(output, suffixes);
  return paths;
}

}  // namespace

std::string exportExtensions() {
  std::string extensions = outputExtensions();
  for (const Named<MeshFormat>& named : meshExtensions) extensions.append(" ").append(named.name);
  return extensions + " .geojson";
}

bool holdsShapes(const OutputSettings& output) { return extensionOf(output.file) == ".geojson"; }

std::optional<MeshFormat> meshFormatOf(const fs::path& path) {
  return valueNamed(path.extension().string(), meshExtensions);
}

bool isWithin(const OutputSettings& output, OutputScope scope) {
  const bool isMesh = meshFormatOf(output.file).has_value();
  const std::optional<MapKind> map = output.map;
  switch (scope) {
    case OutputScope::all: return true;
    case OutputScope::rasters: return !isMesh;
    case OutputScope::greys:
      return hasExtensionAmong(output.file, ".png .r16 .raw") &&
             (!map || map == MapKind::convexity || isOfSoil(map) || (isOfWater(map) && map != MapKind::basins));
    case OutputScope::geoTiffs: return hasExtensionAmong(output.file, ".tif .tiff");
    case OutputScope::tiledRasters: return !isMesh && output.tiles;
    case OutputScope::meshes: return isMesh;
    case OutputScope::slopes: return isMesh || (map && map <= MapKind::normalDirectX);
    case OutputScope::mapsOfLayers: return map == MapKind::mask || isOfSoil(map);
    case OutputScope::mapsOfWater: return isOfWater(map);
    case OutputScope::mapsWithRadius: return map == MapKind::convexity || map == MapKind::occlusion;
  }
  return false;
}

void dropWhatDoesNotApply(OutputSettings& output) {
  const OutputSettings unset;
  forEachSetting(
      [&](const SettingInfo& info, auto& value, const auto& none) {
        if (!isWithin(output, info.scope)) value = none;
      },
      output, unset);
}

std::size_t layerOfMap(const OutputSettings& output, const Stack& stack) {
  const std::vector<LayerRole> roles = rolesOf(stack);
  const std::string_view map = nameOf(output.map.value_or(MapKind::mask));
  if (!output.layer) {
    for (std::size_t layer = roles.size(); layer-- > 0;) {
      if (roles[layer].isUsed && stack.layers[layer].movesSoil()) return layer;
    }
    throw UsageError(fmt::format(R"({}: there is no {} to write, since no "erode" or "talus" is in use)",
                                 output.file.string(), map));
  }
  const std::string& name = *output.layer;
  const auto count = std::ranges::count(stack.layers, name, &LayerSettings::name);
  const std::size_t layer = std::ranges::find(stack.layers, name, &LayerSettings::name) - stack.layers.begin();
  std::string cause = count > 1 ? fmt::format("{} layers have that name", count) : "it is not in use";
  if (count == 0) cause = "no layer has that name";
  if (count == 1 && roles[layer].isUsed) {
    if (!isOfSoil(output.map) || stack.layers[layer].movesSoil()) return layer;
    cause = R"(it is no "erode" or "talus")";
  }
  throw UsageError(
      fmt::format("{}: there is no {} of \"{}\" to write, since {}", output.file.string(), map, name, cause));
}

std::vector<OutputPart> partsOf(const OutputSettings& output, Size grid, const TileRun& run,
                                const std::string& suffix) {
  const auto named = [&](const std::string& place) {
    return output.file.parent_path() /
           (output.file.stem().string() + suffix + place + output.file.extension().string());
  };
  if (!output.tiles) return {{named(""), Rect::of(grid)}};
  const auto [across, down] = *output.tiles;
  const int shared = sharesBorders(output) ? 1 : 0;
  if (across > grid.width - shared || down > grid.height - shared) {
    throw UsageError(fmt::format("{} x {} cells are too few for {} x {} tiles", grid.width, grid.height, across, down));
  }
  const auto edge = [&](std::int64_t index, int count, int side) {
    return static_cast<int>(index * (side - shared) / count);
  };
  std::vector<OutputPart> parts;
  for (std::size_t tile = run.first; tile < std::min(run.end, output.tiles->cells()); ++tile) {
    const auto [y, x] = std::div(static_cast<int>(tile), across);
    parts.push_back({named(fmt::format("_x{}_y{}", x, y)),
                     {edge(x, across, grid.width), edge(y, down, grid.height), edge(x + 1, across, grid.width) + shared,
                      edge(y + 1, down, grid.height) + shared}});
  }
  return parts;
}

std::vector<TileRun> runsOf(const OutputSettings& output, Size grid, Share share) {
  const Size tiles = output.tiles.value_or(Size{1, 1});
  const std::size_t across = tiles.width;
  const auto startOf = [&](std::size_t number) { return divideUp<std::size_t>(number * tiles.cells(), share.count); };
  const std::size_t end = startOf(share.number);
  const auto cellsOf = [&](std::size_t tile) { return partsOf(output, grid, {tile, tile + 1}).front().cells; };
  std::vector<TileRun> runs;
  for (std::size_t first = startOf(share.number - 1); first < end; first = runs.back().end) {
    const bool takesRows = first % across == 0 && end - first >= across;
    const std::size_t next = takesRows ? end / across * across : std::min(end, roundUp(first + 1, across));
    runs.push_back({first, next, cellsOf(first).joinedWith(cellsOf(next - 1))});
  }
  return runs;
}

std::vector<std::string> suffixesOf(const OutputSettings& output, const Stack& stack) {
  if (output.map == MapKind::weights)
    return suffixesByName(std::span(stack.layers).first(firstMaterialIn(stack.layers)));
  if (output.map != MapKind::materials || output.preset == Preset::godot) return {""};
  const std::span materials = materialsIn(stack.layers);
  if (output.preset != Preset::unity) return suffixesByName(materials);
  std::vector<std::string> suffixes;
  while (4 * suffixes.size() < materials.size()) suffixes.push_back(fmt::format("_{}", suffixes.size()));
  return suffixes;
}

std::optional<fs::path> unrealNotesOf(const OutputSettings& output, const fs::path& part) {
  const bool hasNotes = output.preset == Preset::unreal && !output.map && hasExtensionAmong(part, ".r16 .raw");
  return hasNotes ? std::optional(fs::path(part).replace_extension(".json")) : std::nullopt;
}

std::optional<fs::path> staleUnrealNotesOf(const fs::path& raster) {
  const fs::path notes = fs::path(raster).replace_extension(".json");
  const bool describesIt = hasExtensionAmong(raster, ".r16 .raw") && exists(raster) && exists(notes);
  return describesIt && statesBitDepth(InputFile(notes).head(1024)) ? std::optional(notes) : std::nullopt;
}

void checkSettings(const OutputSettings& output) {
  try {
    checkCoherent(output);
  } catch (const UsageError& mistake) {
    if (output.written.trivia) throw FileError(output.written.trivia->unpacked().origin, mistake.what());
    throw;
  }
}

void prepareOutputs(std::span<const OutputSettings> outputs, const Inputs& inputs, const Stack& stack,
                    bool makesFolders, std::optional<Share> share) {
  std::ranges::for_each(outputs, checkSettings);
  if (share) std::ranges::for_each(outputs, checkCanBeShared);
  std::set<fs::path> taken;
  for (const OutputSettings& output : outputs) {
    refuseWindowsPath(output.file);
    if (std::error_code reported; makesFolders) create_directories(output.file.parent_path(), reported);
    for (const fs::path& path : checkedFilesOf(output, inputs, stack, share.value_or(Share{}))) {
      if (!taken.insert(path).second) throw FileError(path, "two outputs have this name; rename one");
    }
  }
}

}  // namespace heightstack
