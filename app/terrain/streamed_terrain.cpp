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

void StreamedTerrain::compute(Progress& progress, const std::function<void(const ComputeContext&)>& work) {
  guarded([&] {
    MapPool pool(backend());
    const std::size_t host = bands_.budget().readers;
    work({&pool, &progress, spillPool(), std::min(host, backend().freeBytes() / 4 * 3), host});
  });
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
  const auto readsPart = [](const SharedLayer& layer) { return layer->needsMeasuring() && !layer->readsWholeGround(); };
  const auto count = std::ranges::count_if(stacked_, readsPart);
  // Work on the whole grid costs more than the ground beneath it, and keeps to the budget only by itself.
  if (count <= 2 || count < std::ranges::count_if(stacked_, &StackedLayer::needsMeasuring) ||
      !spillPool()->has(2 * grid().size.cells() * sizeof(float)))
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

void StreamedTerrain::measure(std::size_t layer, Progress& progress) {
  const auto build = [&](Rect area, std::optional<Stable> side) {
    SpillableRaster raster(area, SampleType::f32, spillPool());
    runBands(area, layer + 1, progress, [&](Rect cells) {
      const Piece piece = raster.bufferFor(cells);
      composite().buildForMeasuring(piece, layer, side);
      raster.write(cells, piece.rows);
    });
    return raster;
  };
  const auto keep = [&](std::shared_ptr<const Measurement> measurement) {
    measured_.resize(layer);
    measured_.push_back(std::move(measurement));
  };
  // The layer is held here, since each band resolves the layers again.
  const SharedLayer held = stacked_[layer];
  if (!held->needsMeasuring()) return keep(nullptr);
  const auto sample = [&](CellSampler& sampler) {
    runBands(sampler.bounds(), layer + 1, progress, [&](Rect cells) { composite().sample(layer, sampler, cells); });
  };
  // This keeps the measurements beneath in their place while the layer's own is added.
  measured_.reserve(stacked_.size());
  const Measurer measurer{grid(),
                          gridSpec_.rowCells(),
                          build,
                          [&](const auto& work) { compute(progress, work); },
                          keep,
                          resources_.results.get(),
                          sample,
                          std::span(measured_).first(layer),
                          layer - std::min(layer, usedLayers().size())};
  measurer.measure(*held, boundsOf(layer));
}

void StreamedTerrain::measureLayers(Progress& progress) {
  if (measured_.empty()) measureAllAtOnce(progress);
  while (measured_.size() < includedCount()) measure(measured_.size(), progress);
}

void StreamedTerrain::forEachPiece(Rect area, Progress& progress, const std::function<void(Rect)>& run) {
  measureLayers(progress);
  runBands(area, includedCount(), progress, run);
}

}  // namespace heightstack
