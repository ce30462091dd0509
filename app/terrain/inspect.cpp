#include "app/terrain/inspect.hpp"

#include <algorithm>

#include "app/support/in_order.hpp"
#include "app/terrain/ambiguity.hpp"
#include "app/terrain/budget.hpp"
#include "app/terrain/notes.hpp"
#include "app/terrain/streamed_terrain.hpp"

namespace heightstack {
namespace {

/// Counts the greys of a 16-bit image, until there are too many for 8 bits.
class Levels {
 public:
  void add(const Rows& rows) {
    for (int y = 0; y < rows.size.height && count_ <= 256; ++y) {
      for (const std::uint16_t grey : std::span(rows.row<std::uint16_t>(y), rows.size.width)) {
        count_ += seen_[grey] ? 0 : 1;
        seen_[grey] = true;
        widened_ = widened_ && (grey % 257 == 0 || grey % 256 == 0);
      }
    }
  }

  /// Returns the count if the image seems to hold only 8 bits, or else 0. A small or level image has few greys by
  /// nature.
  std::size_t ifOnlyEightBits(Size size) const {
    return count_ > 2 && count_ <= 256 && (widened_ || size.cells() >= 1024) ? count_ : 0;
  }

 private:
  std::vector<bool> seen_ = std::vector<bool>(65536);
  std::size_t count_ = 0;
  bool widened_ = true;
};

}  // namespace

Inspection inspect(const Stack& stack, const Resources& resources, Progress& progress) {
  const std::size_t count = stack.layers.size();
  Sources sources(stack, nullptr);
  const GridSpec gridSpec = gridSpecOf(stack, sources, false);
  Inspection inspection{{gridSpec}, std::vector<LayerFindings>(count)};
  Plan& plan = inspection.plan;
  const std::vector<LayerRole> roles = rolesOf(stack);
  for (std::size_t i = 0; i < count; ++i) plan.layers.emplace_back(planLayer(stack.layers[i], sources)).role = roles[i];
  findConflicts(stack, gridSpec, plan);
  throwIfConflicting(stack, plan);

  const std::vector<LoadedSource>& files = sources.all();
  HostBudget shares(resources);
  for (const LoadedSource& file : files) {
    if (!file.plan) continue;
    progress.expect(file.plan->header.size.cells());
    shares.admit(file.plan->header, file.plan->header.workingBytes, file.plan->path);
  }
  const auto spillPool = std::make_shared<SpillPool>(shares.spillPool);
  std::vector<RasterStats> allStats(files.size());
  std::vector<std::size_t> levelsOf(files.size());
  const auto readThrough = [&](std::size_t i) {
    if (!files[i].plan) return;
    const RasterHeader& header = files[i].plan->header;
    Levels levels;
    const ReaderPointer reader = withStats(openSource(*files[i].plan), allStats[i]);
    reader->prepare({.spillPool = spillPool});
    forEachBand(*reader, [&](int /*firstRow*/, Planes planes) {
      if (header.kind == RasterKind::image && header.type == SampleType::u16) levels.add(planes[0]);
      progress.advance(planes[0].size.cells());
    });
    levelsOf[i] = levels.ifOnlyEightBits(header.size);
  };
  forEachInOrder(files.size(), readThrough, shares.readersAtOnce());

  std::optional<std::size_t> base;
  for (std::size_t i = 0; i < count; ++i) {
    const LayerSettings& settings = stack.layers[i];
    LayerPlan& layer = plan.layers[i];
    const LoadedSource* file = sources.find(SourceKey::ofHeights(settings));
    RasterStats stats = file ? allStats[file - files.data()] : RasterStats{{0, 1}};
    settleMeaning(layer, settings, roles[i].isBase, stats, base ? plan.layers[*base].range : std::nullopt);
    if (!base && roles[i].isUsed) base = i;
    if (settings.constant() != nullptr)
      stats.samples.low = stats.samples.high = static_cast<float>(*settings.constant());
    if (settings.needsGround() || settings.group() != nullptr || settings.paint() != nullptr) stats.samples = {};
    inspection.layers[i] = {heightsOf(layer, stats), file ? levelsOf[file - files.data()] : 0};
  }
  inspection.notes = notesOn(stack, plan, {});
  inspection.pinnedGrid = pinned(stack.grid, gridSpec, sources.gridDefiningLayers(stack));
  return inspection;
}

void measureLayers(Inspection& inspection, const Stack& stack, const Resources& resources, Progress& progress) {
  const auto note = [&](const std::string& reason) {
    inspection.notes.push_back("volumes and alignments were not measured: " + reason);
  };
  std::size_t cellsRead = std::size_t{1} << 31;
  for (const LayerPlan& layer : inspection.plan.layers) cellsRead += layer.header().size.cells();
  if (inspection.plan.grid.size.cells() > cellsRead) return note("the grid is far larger than its files");
  try {
    StreamedTerrain terrain(stack, resources);
    const std::vector<Earthworks> totals = terrain.earthworks(progress);
    for (std::size_t i = 0; i < totals.size(); ++i) inspection.layers[terrain.usedLayers()[i]].earthworks = totals[i];
    const std::vector<Alignment> alignments = terrain.alignments();
    for (std::size_t i = 0; i < alignments.size(); ++i) inspection.layers[i].alignment = alignments[i].shift;
    inspection.notes = notesOn(stack, inspection.plan, terrain.measurements());
    if (const std::optional<Ambiguity> ambiguity = firstAmbiguity(terrain, progress))
      inspection.notes.push_back("this cannot be built as it is: " + ambiguity->message());
  } catch (const OutOfMemory& shortage) {
    note(shortage.what());
  } catch (const FileError& fault) {
    note(fault.what());
  }
}

}  // namespace heightstack
