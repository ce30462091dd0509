#include "app/export/input_guard.hpp"

#include <algorithm>
#include <map>

#include "app/io/folders.hpp"
#include "app/support/errors.hpp"
#include "app/support/system.hpp"

namespace heightstack {

namespace {

namespace fs = std::filesystem;

/// Tiles that `wereFound` in an input folder lie in folders of their own, which may be a tree.
void addFoldersOf(const RasterSource& source, bool wereFound, std::vector<fs::path>& folders) {
  if (!wereFound || source.tiles.size() < 2) return folders.push_back(source.path);
  for (const fs::path& tile : source.tiles) {
    if (folders.empty() || folders.back() != tile.parent_path()) folders.push_back(tile.parent_path());
  }
}

}  // namespace

void refuseOutputsAmongInputs(std::span<const fs::path> outputs, const Inputs& inputs, const Stack& stack,
                              bool areTiles) {
  // A file has the same stamp by any of its names.
  std::map<FileStamp, fs::path> existing;
  for (const fs::path& output : outputs) existing.emplace(stampOf(output), output);
  existing.erase(FileStamp{});
  const auto refuseIfOutput = [&](const fs::path& file) {
    const auto output = existing.find(stampOf(file));
    if (output != existing.end())
      throw FileError(output->second, "the output is one of the inputs; choose another name");
  };
  std::ranges::for_each(inputs.paths, refuseIfOutput);
  std::vector<fs::path> folders = inputs.paths;
  for (const LayerSettings& layer : stack.layers) {
    for (const Paint* paint : layer.paints()) refuseIfOutput(paint->file);
    for (const RasterSource* source : layer.files()) {
      if (!existing.empty()) std::ranges::for_each(filesBehind(*source), refuseIfOutput);
      addFoldersOf(*source, !layer.written.trivia && !std::ranges::contains(inputs.paths, source->path), folders);
    }
  }
  if (outputs.empty() || !isHeightmapName(outputs.front()) || isExcluded(outputs.front(), inputs)) return;
  const auto refuseWithin = [&](const fs::path& newcomer, const std::vector<fs::path>& parents) {
    for (const fs::path& parent : parents) {
      if (std::error_code unequal; !equivalent(absolute(newcomer).parent_path(), parent, unequal)) continue;
      throw FileError(newcomer, "the output would be a layer of " + parent.string() +
                                    " on the next run; write it elsewhere, or name it in ⟨exclude⟩");
    }
  };
  refuseWithin(outputs.front(), folders);
  // A subfolder that holds one set of tiles is a layer too.
  const fs::path subfolder = absolute(outputs.front()).lexically_normal().parent_path();
  if (areTiles && !isExcluded(subfolder, inputs)) refuseWithin(subfolder, inputs.paths);
}

}  // namespace heightstack
