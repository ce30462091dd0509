#include "app/terrain/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "app/stack/names.hpp"

namespace heightstack {

Terrain::Terrain(Stack stack, const Resources& resources, Purpose purpose, Progress& progress)
    : stack_(std::move(stack)),
      resources_(resources),
      layers_(std::make_unique<ResidentLayers>(stack_, resources, purpose, progress)) {
  assignTable();
}

void Terrain::update(const Stack& edited) {
  if (edited.layers.size() != stack_.layers.size()) throw std::logic_error("an update cannot add or remove layers");
  if (edited.layout != stack_.layout) changeLayout(edited.layout);
  stack_ = edited;
  assignTable();
}

void Terrain::changeLayout(Layout layout) {
  Backend& backend = this->backend();
  PlaneStore& store = layers_->store();
  const std::size_t needed = PlaneStore::bytesNeeded(layout, store.grid(), store.shapes());
  const std::size_t free = backend.freeBytes();
  // A GPU that cannot hold both layouts at once parks the layers in host memory meanwhile.
  const bool canPark = backend.device() == Device::cuda && store.bytes() <= cpuBackend().freeBytes();
  const std::size_t room = std::min(free + (canPark ? store.bytes() : 0), resources_.memory.value_or(SIZE_MAX));
  if (needed > room) {
    throw OutOfMemory(fmt::format("not enough memory for the {} layout: it needs {}, and there is room for {}",
                                  nameOf(layout), describeBytes(needed), describeBytes(room)));
  }
  if (needed <= free) {
    store = store.copiedTo(backend, layout);
    return;
  }
  store = store.copiedTo(cpuBackend(), Layout::table);
  try {
    store = store.copiedTo(backend, layout);
  } catch (const OutOfMemory&) {
    store = store.copiedTo(backend, stack_.layout);
    assignTable();
    throw;
  }
}

void Terrain::assignTable() {
  std::vector<LayerRecipe> used;
  for (std::size_t i = 0; i < stack_.layers.size(); ++i) {
    if (!stack_.uses(i)) continue;
    const std::optional<LayerRecipe>& recipe = layers_->recipes()[i];
    if (!recipe) throw std::logic_error("a layer that was not read cannot be shown");
    used.push_back(*recipe);
  }
  table_.assign(layers_->store(), used);
}

void Terrain::buildVertices(Rect rect, Field<float6> vertices) const {
  TerrainJob job = table_.job(grid());
  job.rect = rect;
  job.vertices = vertices;
  backend().buildTerrain(job);
}

void Terrain::forEachBand(Progress& progress, const std::function<void(TerrainJob)>& run) {
  const Size size = grid().size;
  for (int top = 0; top < size.height; top += layers_->bandRows()) {
    if (layers_->moveTo(top, progress)) assignTable();
    TerrainJob job = table_.job(grid());
    job.rect = {0, top, size.width, std::min(top + layers_->bandRows(), size.height)};
    run(job);
  }
}

void Terrain::buildHeights(HeightSink& sink, Progress& progress) {
  // A few rows at a time, so that the result takes next to no device memory.
  const int width = grid().size.width;
  const int rows = std::min(16 * rowsPerBand(width * sizeof(float)), layers_->bandRows());
  const bool onHost = backend().device() == Device::cpu;
  const Buffer<float> built(backend(), onHost ? 0 : Size{width, rows}.cells());
  forEachBand(progress, [&](TerrainJob job) {
    for (const int bottom = job.rect.bottom; job.rect.top < bottom; job.rect.top += rows) {
      job.rect.bottom = std::min(job.rect.top + rows, bottom);
      const Rows heights = sink.roomFor(job.rect.top, job.rect.size().height);
      job.heights = Field<float>::over(job.rect, onHost ? heights.row<float>(0) : built.data());
      backend().buildTerrain(job);
      if (!onHost) backend().copy(std::as_bytes(built.span().first(heights.size.cells())), heights.data);
      sink.take(heights);
    }
  });
}

std::vector<float> Terrain::heightsAt(int column, int row, Progress& progress) {
  const Buffer<float> heights(backend(), table_.job(grid()).layerCount);
  forEachBand(progress, [&](TerrainJob job) {
    if (row < job.rect.top || row >= job.rect.bottom) return;
    job.rect = {column, row, column + 1, row + 1};
    job.layerCount = 1;
    for (float& height : heights.span()) {
      job.heights = Field<float>::over(job.rect, &height);
      backend().buildTerrain(job);
      job.beneath = Field<const float>::over(job.rect, &height);
      ++job.layers;
    }
  });
  return heights.downloaded();
}

}  // namespace heightstack
