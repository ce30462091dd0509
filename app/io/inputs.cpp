#include "app/io/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/io/formats.hpp"
#include "app/support/errors.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view maskSuffix = "_mask";

bool isExcluded(const fs::path& file, const Inputs& inputs) {
  return std::ranges::any_of(inputs.excludes, [&](const std::string& glob) {
    return matchesGlob(file.filename().string(), glob) || matchesGlob(file.string(), glob);
  });
}

/// The name of the layer that a file masks, in lower case, if it is a mask.
std::optional<std::string> maskedName(const fs::path& file) {
  const std::string stem = lowerCase(file.stem().string());
  if (!stem.ends_with(maskSuffix)) return std::nullopt;
  return stem.substr(0, stem.size() - maskSuffix.size());
}

std::vector<fs::path> heightmapsIn(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw FileError(folder, error.message());
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : entries) {
    // A broken link stays in, to be reported when it is read.
    if (isHeightmapName(entry.path()) && !entry.is_directory(error)) files.push_back(entry.path());
  }
  // By stem first, so that "hills.png" lies under "hills 2.png".
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    return a.stem() != b.stem() ? naturallyBefore(a.stem().string(), b.stem().string()) : a < b;
  });
  return files;
}

LayerSettings layerOf(const fs::path& file, const Inputs& inputs) {
  LayerSettings layer = inputs.layerDefaults;
  layer.name = file.stem().string();
  layer.file = file;
  return layer;
}

/// Gives each mask to the layer of its name. A layer that was excluded takes its mask with it.
void attachMasks(const std::vector<fs::path>& files, const Inputs& inputs, std::span<LayerSettings> layers) {
  std::map<std::string, std::vector<LayerSettings*>> named;
  for (const fs::path& file : files) {
    if (!maskedName(file)) named[lowerCase(file.stem().string())];
  }
  for (LayerSettings& layer : layers) named[lowerCase(layer.name)].push_back(&layer);
  for (const fs::path& file : files) {
    const std::optional<std::string> name = maskedName(file);
    if (!name || isExcluded(file, inputs)) continue;
    if (!named.contains(*name)) {
      throw FileError(file,
                      fmt::format("it is named as a mask, but no layer is named \"{}\"; rename it, or leave it out "
                                  "with --exclude",
                                  *name));
    }
    for (LayerSettings* layer : named[*name]) {
      if (layer->mask)
        throw FileError(file, "its layer already has the mask " + layer->mask->string() + "; remove one");
      layer->mask = file;
    }
  }
}

void addFolder(const fs::path& folder, const Inputs& inputs, std::vector<LayerSettings>& layers) {
  const std::vector<fs::path> files = heightmapsIn(folder);
  const std::size_t first = layers.size();
  for (const fs::path& file : files) {
    if (!maskedName(file) && !isExcluded(file, inputs)) layers.push_back(layerOf(file, inputs));
  }
  attachMasks(files, inputs, std::span(layers).subspan(first));
  if (layers.size() > first) return;
  throw FileError(folder, files.empty() ? "the folder holds no heightmaps (" + inputFormatNames() + ")"
                                        : "--exclude leaves no heightmaps in the folder");
}

/// A mask named together with its layer, as `folder/*.png` names it, is its mask. Named alone, it is a layer.
bool isMaskAmong(const fs::path& file, const std::vector<LayerSettings>& layers) {
  const std::optional<std::string> name = maskedName(file);
  return name &&
         std::ranges::any_of(layers, [&](const LayerSettings& layer) { return lowerCase(layer.name) == *name; });
}

}  // namespace

bool isHeightmapName(const fs::path& file) {
  return !file.filename().string().starts_with('.') && hasHeightmapExtension(file);
}

Stack stackOf(const Inputs& inputs) {
  Stack stack = inputs.stackDefaults;
  for (const fs::path& path : inputs.paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw FileError(path, error.message());
    if (is_directory(status)) {
      addFolder(path, inputs, stack.layers);
    } else if (isMaskAmong(path, stack.layers)) {
      attachMasks({path}, inputs, stack.layers);
    } else {
      stack.layers.push_back(layerOf(path, inputs));
    }
  }
  if (!stack.layers.empty()) stack.layers.front().blend = Blend::add;
  for (LayerSettings& layer : stack.layers) {
    if (layer.blend == Blend::multiply) layer.range.reset();
  }
  return stack;
}

void refuseOutputAmongInputs(const fs::path& output, const Inputs& inputs, const Stack& stack) {
  std::error_code unequal;
  for (const LayerSettings& layer : stack.layers) {
    if (equivalent(output, layer.file, unequal) || (layer.mask && equivalent(output, *layer.mask, unequal))) {
      throw FileError(output, "the output is one of the inputs; choose another name");
    }
  }
  if (!isHeightmapName(output) || isExcluded(output, inputs)) return;
  for (const fs::path& input : inputs.paths) {
    if (equivalent(absolute(output).parent_path(), input, unequal)) {
      throw FileError(output, "the output would be a layer of " + input.string() +
                                  " on the next run; write it elsewhere, or name it in --exclude");
    }
  }
}

}  // namespace heightstack
