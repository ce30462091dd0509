#include "app/terrain/streamed_terrain.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {

StreamedTerrain::StreamedTerrain(Stack stack, const Resources& resources)
    : Terrain(stack, Sources(stack, nullptr), resources, false), bands_(stack_, gridSpec_, sources_, resources) {
  resolveBand();
  bands_.planFor(stacked_);
}

void StreamedTerrain::resolveBand() {
  static const auto unmeasured = std::make_shared<const Measurement>();
  resolveLayers();
  for (std::size_t i = 0; i < stacked_.size(); ++i) {
    if (!stacked_[i]->needsMeasuring()) continue;
    StackedLayer layer = *stacked_[i];
    layer.measured = i < measured_.size() ? measured_[i] : unmeasured;
    stacked_[i] = SharedLayer(std::move(layer));
  }
}

void StreamedTerrain::guarded(const std::function<void()>& work) {
  try {
    withGpuFallback(
        resources_, [&] { return backend().device(); }, work,
        [&](const std::string& note) {
          ownNotes_.push_back(note);
          composite_.reset();
          bands_.moveToCpu(note);
        });
  } catch (const FileError&) {
    sources_.checkUnchanged();
    throw;
  }
}

bool StreamedTerrain::buildsWholeRows(Progress& progress) {
  bool isSo = true;
  guarded([&] { isSo = bands_.bandSize(progress).width >= grid().size.width; });
  return isSo;
}

void StreamedTerrain::runBands(Rect area, std::size_t layers, Progress& progress,
                               const std::function<void(Rect)>& run) {
  progress.expect(area.size().cells());
  std::size_t done = 0;
  guarded([&] {
    std::size_t reached = 0;
    bands_.forEachBand(area, layers, progress, [&](Rect band) {
      resolveBand();
      forEachBand(band, bands_.rowsPerPiece().value_or(rowsPerPiece(band)), [&](Rect piece) {
        if (reached++ < done) return;
        run(piece);
        ++done;
        progress.advance(piece.size().cells());
      });
    });
  });
  sources_.checkUnchanged();
}

void StreamedTerrain::settleMeanings(Progress& progress) {
  guarded([&] { bands_.settle(progress); });
  resolveBand();
}

/// Where all samples are resident, the ground can rise through the stack once, in place of once for each layer.
void StreamedTerrain::measureAllAtOnce(Progress& progress) {
  const auto count = std::ranges::count_if(stacked_, &StackedLayer::needsMeasuring);
  if (count <= 2 || !spillPool()->has(grid().size.cells() * sizeof(float) *
                                      (2 + std::ranges::count_if(stacked_, [](const SharedLayer& layer) {
                                         return layer->filter.has_value();
                                       }))))
    return;
  guarded([&] {
    if (bands_.bandSize(progress) != grid().size) return;
    bands_.forEachBand(Rect::of(grid().size), stacked_.size(), progress, [&](Rect /*whole*/) {
      resolveLayers();
      Composite whole(backend(), grid(), {.keepsGround = true}, gridSpec_.rowCells());
      whole.update(stacked_);
      measured_ = whole.graph().measurements();
    });
  });
  resolveBand();
}

void StreamedTerrain::measureLayers(Progress& progress) {
  if (measured_.empty()) measureAllAtOnce(progress);
  while (measured_.size() < stacked_.size()) {
    const std::size_t layer = measured_.size();
    const auto build = [&](Rect area, std::optional<Stable> side) {
      SpillableRaster raster(area, SampleType::f32, spillPool());
      runBands(area, layer + 1, progress, [&](Rect cells) {
        const Piece piece = raster.bufferFor(cells);
        composite().buildForMeasuring(piece, layer, side);
        raster.write(cells, piece.rows);
      });
      return raster;
    };
    // The layer is held here, since each band resolves the layers again.
    const SharedLayer held = stacked_[layer];
    measured_.push_back(held->needsMeasuring() ? measure(*held, grid(), boundsOf(layer), build) : nullptr);
  }
}

void StreamedTerrain::forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run) {
  measureLayers(progress);
  runBands(area, stacked_.size(), progress, run);
}

}  // namespace heightstack
