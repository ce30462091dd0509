#include "app/io/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/io/folders.hpp"
#include "app/io/formats.hpp"
#include "app/io/migration.hpp"
#include "app/io/passed_over.hpp"
#include "app/io/stack_paint.hpp"
#include "app/io/tile_names.hpp"
#include "app/io/vector_files.hpp"
#include "app/stack/overrides.hpp"
#include "app/stack/tree.hpp"
#include "app/support/errors.hpp"
#include "app/support/paths.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

LayerSettings layerOf(const Entry& entry, const Inputs& inputs) {
  LayerSettings layer = inputs.layerDefaults.layer();
  layer.name = entry.name;
  layer.content = entry.source;
  layer.unstated = {.blend = !inputs.layerDefaults.blend, .range = !inputs.layerDefaults.range};
  return layer;
}

/// Makes layers of the entries, and gives each mask to the layer of its name. Returns the masks that have no layer.
std::vector<Entry> addLayers(const std::vector<Entry>& entries, const Inputs& inputs,
                             std::vector<LayerSettings>& layers) {
  std::multimap<std::string, std::size_t> byName;
  for (const Entry& entry : entries) {
    if (maskedName(entry.name)) continue;
    byName.emplace(lowerCase(entry.name), layers.size());
    layers.push_back(layerOf(entry, inputs));
  }
  std::vector<Entry> strays;
  for (const Entry& entry : entries) {
    const std::optional<std::string> name = maskedName(entry.name);
    if (!name) continue;
    if (!byName.contains(*name)) strays.push_back(entry);
    for (auto [match, end] = byName.equal_range(*name); match != end; ++match) {
      LayerSettings& layer = layers[match->second];
      if (layer.isMasked())
        throw FileError(entry.source.path,
                        "its layer already has the mask " + layer.files().back()->path.string() + "; remove one");
      layer.masks = {{.file = entry.source}};
    }
  }
  return strays;
}

[[noreturn]] void failAsStray(const Entry& mask) {
  throw FileError(
      mask.source.path,
      fmt::format("it is named as a mask, but no layer is named \"{}\"; rename it, or leave it out with ⟨exclude⟩",
                  maskedName(mask.name).value_or("")));
}

void addFolder(const fs::path& folder, const Inputs& inputs, Stack& stack) {
  std::vector<LayerSettings>& layers = stack.layers;
  const std::size_t before = layers.size();
  for (const Entry& stray : addLayers(entriesIn(folder, inputs, stack.remarks), inputs, layers)) {
    // A layer that was excluded takes its mask with it.
    const auto isItsLayer = [&](const fs::path& file) {
      return lowerCase(tileNameOf(file).value_or(TileName{stemOf(file)}).name) == maskedName(stray.name) &&
             isExcluded(file, inputs);
    };
    if (std::ranges::none_of(heightmapsIn(folder), isItsLayer)) failAsStray(stray);
  }
  if (layers.size() > before) return;
  const auto isLeftOut = [&](const fs::path& file) { return isExcluded(file, inputs); };
  if (std::ranges::any_of(heightmapsIn(folder), isLeftOut))
    throw FileError(folder, "⟨exclude⟩ leaves no heightmaps in the folder");
  throw FileError(folder, "the folder holds no heightmaps; " +
                              (stack.remarks.empty() ? "heightstack doctor lists the formats" : stack.remarks.back()));
}

/// A PDS label, or any file of an ArcInfo grid, stands for its raster unless that is named too.
void dropSidecars(std::vector<fs::path>& files) {
  if (std::ranges::all_of(files, isSidecarName)) return;
  const std::vector<fs::path> named = files;
  std::erase_if(files, [&](const fs::path& file) {
    const auto isItsRaster = [&](const fs::path& other) {
      return !isSidecarName(other) && stemOf(other) == stemOf(file);
    };
    return isSidecarName(file) && (!hasExtensionAmong(file, ".lbl .adf") || std::ranges::any_of(named, isItsRaster));
  });
}

/// Among files that are named together, as `folder/*` names them, sidecars, masks and named tiles are known as such.
void addFiles(std::vector<fs::path> files, const Inputs& inputs, std::vector<LayerSettings>& layers) {
  dropSidecars(files);
  if (files.size() > 1) dropVrtsOverOthers(files);
  const std::vector<Entry> entries = entriesAmong(files, inputs.layerDefaults.hints);
  for (const Entry& stray : addLayers(entries, inputs, layers)) {
    // A mask that is the only input becomes a layer, so that it can be viewed.
    if (entries.size() > 1) failAsStray(stray);
    layers.push_back(layerOf(stray, inputs));
  }
}

/// The lowest stack file supplies the top-level settings.
void addStackFile(const fs::path& path, const Inputs& inputs, Stack& stack) {
  Stack file = readStackFile(path, inputs.layerDefaults);
  migrate(file);
  stack.layers.insert(stack.layers.end(), std::move_iterator(file.layers.begin()),
                      std::move_iterator(file.layers.end()));
  if (stack.written.trivia) return;
  file.layers = std::move(stack.layers);
  file.remarks = std::move(stack.remarks);
  stack = std::move(file);
}

Stack joined(const Inputs& inputs) {
  Stack stack;
  std::vector<fs::path> files;
  for (const fs::path& path : inputs.paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw FileError(path, error.message() + hintForMissing(path));
    if (!is_directory(status) && !isStackFileName(path)) {
      files.push_back(path);
      continue;
    }
    addFiles(std::exchange(files, {}), inputs, stack.layers);
    (is_directory(status) ? addFolder : addStackFile)(path, inputs, stack);
  }
  addFiles(files, inputs, stack.layers);
  std::ranges::stable_partition(stack.layers, std::not_fn(&LayerSettings::isMaterial));
  if (stack.layers.size() > maxLayers) {
    throw FileError(inputs.paths.back(),
                    fmt::format("it makes {} layers, and a stack can have {} at most", stack.layers.size(), maxLayers));
  }
  return stack;
}

/// Options apply to the files above a base, and a range never to a factor. A stack file has already settled its own
/// layers.
void settleOptions(LayerSettings& layer, bool isBase) {
  if (layer.written.trivia) return;
  if (isBase) layer.blend = Blend::add;
  if (layer.blend == Blend::multiply) layer.range.reset();
}

/// The clip is a layer like any other, above the last that takes part.
void addClip(Stack& stack, const fs::path& outline) {
  if (!isVectorFile(outline))
    throw FileError(outline, "⟨clip⟩ takes a vector file of polygons, such as a GeoJSON, a GeoPackage or a Shapefile");
  const std::vector<std::size_t> top = childrenOf(stack.layers, std::nullopt);
  const std::size_t count = std::min<std::size_t>(stack.layerLimit.value_or(INT_MAX), topLevelCount(stack.layers));
  stack.layers.insert(stack.layers.begin() + static_cast<std::ptrdiff_t>(count > 0 ? top[count - 1] + 1 : 0),
                      {.name = "clip",
                       .content = AnyFilter(Clip{}),
                       .blend = Blend::replace,
                       .masks = {{.file = RasterSource{outline}}}});
  if (stack.layerLimit) stack.layerLimit = static_cast<int>(count + 1);
}

}  // namespace

bool isHeightmapName(const fs::path& file) {
  return !file.filename().string().starts_with('.') && hasHeightmapExtension(file);
}

std::optional<fs::path> Inputs::stackFile() const {
  return paths.size() == 1 && isStackFileName(paths[0]) ? std::optional(paths[0]) : std::nullopt;
}

Stack stackOf(const Inputs& inputs) {
  Stack stack = joined(inputs);
  for (LayerSettings& layer : stack.layers) settleOptions(layer, &layer == stack.layers.data());
  const StackOptions& typed = inputs.stackDefaults;
  stack.grid = stack.grid.under(typed.grid);
  stack.layout = typed.layout.value_or(stack.layout);
  if (typed.layerLimit) stack.layerLimit = typed.layerLimit;
  if (typed.clip) addClip(stack, *typed.clip);
  if (typed.adjustView) typed.adjustView(stack.view);
  applyOverrides(stack, inputs.overrides);
  loadPaint(stack);
  return stack;
}

std::vector<LayerSettings> layersOf(const Inputs& inputs) {
  Stack stack = joined(inputs);
  for (LayerSettings& layer : stack.layers) settleOptions(layer, false);
  nameTilesByFolder(stack);
  loadPaint(stack);
  return std::move(stack.layers);
}

void nameTilesByFolder(Stack& stack) {
  for (LayerSettings& layer : stack.layers) {
    for (RasterSource* source : layer.files()) *source = asFolderIfWhole(*source, layer.hints);
  }
}

}  // namespace heightstack
