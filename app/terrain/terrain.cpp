#include "app/terrain/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "app/stack/names.hpp"

namespace heightstack {
namespace {

/// Builds whole rows a few at a time, so that the result takes next to no device memory.
void downloadHeights(Backend& backend, TerrainJob job, const Rows& heights) {
  const Rect rect = job.rect;
  const int rows = std::min(32 * rowsPerBand(heights.rowBytes()), rect.size().height);
  const Buffer<float> buffer(backend, Size{rect.right, rows}.cells());
  for (int top = rect.top; top < rect.bottom; top += rows) {
    job.rect = {0, top, rect.right, std::min(top + rows, rect.bottom)};
    job.heights = Field<float>::over(job.rect, buffer.data());
    backend.buildTerrain(job);
    backend.copy(std::as_bytes(buffer.span().first(job.rect.size().cells())), heights.row(top));
  }
}

}  // namespace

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

Raster Terrain::buildHeights(Progress& progress) {
  Raster heights(grid().size, SampleType::f32);
  forEachBand(progress, [&](TerrainJob job) {
    if (backend().device() == Device::cuda) {
      downloadHeights(backend(), job, heights.rows());
      return;
    }
    job.heights = Field<float>::over(Rect::of(grid().size), heights.samples<float>().data());
    backend().buildTerrain(job);
  });
  return heights;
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
