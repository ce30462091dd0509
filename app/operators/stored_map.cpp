#include "app/operators/stored_map.hpp"

#include <algorithm>
#include <cmath>

#include "app/operators/water/descent.hpp"

namespace heightstack {
namespace {

/// Returns the memory from a band's first cell to its last, with the gaps between its rows.
std::span<std::byte> bytesOf(Field<float> field, Rect band) {
  return std::as_writable_bytes(std::span(field.at(band.left, band.top), field.at(band.right, band.bottom - 1)));
}

Rows rowsOf(Field<float> field, Rect band, std::byte* first) {
  return {first, band.size(), SampleType::f32, field.pitch * sizeof(float)};
}

void download(const Map& map, const SpillableRaster& raster, Backend& backend) {
  const int rows = rowsPerBand(map.field.pitch * sizeof(float));
  forEachBand(map.cells, 4 * rows, [&](Rect band) {
    backend.read(bytesOf(map.field, band), [&](std::byte* host) { raster.write(band, rowsOf(map.field, band, host)); });
  });
}

bool isInPlace(const SpillableRaster& raster, const MapPool& pool) {
  return pool.backend().stream() == nullptr && !raster.isOnDisk();
}

}  // namespace

bool ComputeContext::holds(Size grid, std::size_t bytesPerCell) const {
  constexpr std::size_t mostCells = std::size_t{1} << 29;
  return std::max(grid.width, grid.height) <= rankPeriod && grid.cells() <= std::min(mostCells, bytes / bytesPerCell);
}

Map upload(const SpillableRaster& raster, Rect cells, MapPool& pool) {
  if (isInPlace(raster, pool)) return {raster.read(cells).floats(), cells};
  Map map = pool.take(cells);
  forEachBand(cells, 4 * rowsPerBand(map.field.pitch * sizeof(float)), [&](Rect band) {
    pool.backend().write(bytesOf(map.field, band),
                         [&](std::byte* host) { raster.read(band, rowsOf(map.field, band, host)); });
  });
  return map;
}

StoredMap::StoredMap(Size size, bool isResident, const ComputeContext& context) {
  if (isResident) resident_ = context.pool->take(Rect::of(size));
  if (!isResident) raster_ = {Rect::of(size), SampleType::f32, context.spillPool};
}

StoredMap::StoredMap(const SpillableRaster& raster, bool isResident, const ComputeContext& context) : raster_(raster) {
  if (isResident) resident_ = upload(raster, raster.cells(), *context.pool);
}

Map StoredMap::read(Rect cells, MapPool& pool) const {
  return isResident() ? bufferFor(cells, pool) : upload(raster_, cells, pool);
}

Map StoredMap::bufferFor(Rect cells, MapPool& pool) const {
  if (isResident()) return {resident_.field, cells, resident_.memory};
  return isInPlace(raster_, pool) ? Map{raster_.bufferFor(cells).floats(), cells} : pool.take(cells);
}

void StoredMap::write(const Map& map, MapPool& pool) const {
  if (!isResident() && !isInPlace(raster_, pool)) download(map, raster_, pool.backend());
}

SpillableRaster StoredMap::onHost(const ComputeContext& context) const {
  if (!isResident()) return raster_;
  SpillableRaster raster(cells(), SampleType::f32, context.spillPool);
  download(resident_, raster, context.pool->backend());
  return raster;
}

void forEachTile(const StoredMap& map, int halo, std::size_t bytesPerCell, const ComputeContext& context,
                 const std::function<void(Rect)>& use) {
  const Rect cells = map.cells();
  if (map.isResident()) return use(cells);
  const double fitting = std::sqrt(static_cast<double>(context.bytes) / static_cast<double>(bytesPerCell));
  const int side = static_cast<int>(std::clamp(fitting - 2 * halo, 32.0 + 2 * halo, 4096.0));
  for (int top = 0; top < cells.bottom; top += side) {
    for (int left = 0; left < cells.right; left += side) use(cells.within({left, top, left + side, top + side}));
  }
}

}  // namespace heightstack
