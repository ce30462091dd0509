#include "app/export/maps.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace heightstack {
namespace {

/// Calls `shade` with each row's vertices, and its row of the map.
template <class Sample, class Shade>
Raster mapOfVertices(const Rows& heights, const Grid& grid, SampleType type, int channels, const Shade& shade) {
  const int width = grid.size.width;
  Raster map({channels * width, grid.size.height}, type);
  const int bandRows = std::clamp(rowsPerBand(width * sizeof(float6)), 8, 16);
  tbb::parallel_for(tbb::blocked_range(0, grid.size.height, bandRows), [&](const tbb::blocked_range<int>& rows) {
    const Buffer<float6> vertices(cpuBackend(), Size{width, bandRows}.cells());
    for (int top = rows.begin(); top < rows.end(); top += bandRows) {
      TerrainJob job{grid, {0, top, width, std::min(top + bandRows, rows.end())}};
      job.beneath = Field<const float>::over(Rect::of(grid.size), heights.row<float>(0));
      job.vertices = Field<float6>::over(job.rect, vertices.data());
      cpuBackend().buildTerrain(job);
      for (int y = top; y < job.rect.bottom; ++y) {
        const float6* row = job.vertices.at(0, y);
        auto* target = map.rows().template row<Sample>(y);
        for (int x = 0; x < width; ++x) shade(row[x], target + channels * x);
      }
    }
  });
  return map;
}

/// Rounds what is never negative.
std::uint8_t byteOf(float value) { return static_cast<std::uint8_t>(static_cast<int>(2 * value + 1) / 2); }

/// Builds part of the grid in the back end's memory, and brings it into the same rows of a map.
void fetch(Backend& backend, const Buffer<float>& built, Rect band, const Raster& map) {
  backend.copy(std::as_bytes(built.span().first(band.size().cells())), map.rows().row(band.top));
}

}  // namespace

Raster slopeMap(const Rows& heights, const Grid& grid) {
  return mapOfVertices<float>(heights, grid, SampleType::f32, 1, [](const float6& vertex, float* degrees) {
    const auto [x, y, z] = vertex.normal;
    *degrees = std::atan(std::sqrt(x * x + y * y) / z) * (180 / std::numbers::pi_v<float>);
    if (std::isnan(vertex.pos.z)) *degrees = voidHeight;
  });
}

Raster hillshadeMap(const Rows& heights, const Grid& grid) {
  return mapOfVertices<std::uint8_t>(heights, grid, SampleType::u8, 1, [](const float6& vertex, std::uint8_t* grey) {
    const float light = (vertex.normal.y - vertex.normal.x) / 2 + vertex.normal.z / std::numbers::sqrt2_v<float>;
    *grey = std::isnan(vertex.pos.z) ? 0 : byteOf(1 + 254 * std::max(light, 0.0f));
  });
}

Raster normalMap(const Rows& heights, const Grid& grid, bool isDirectX) {
  const float green = isDirectX ? -127.5f : 127.5f;
  return mapOfVertices<std::uint8_t>(heights, grid, SampleType::u8, 3,
                                     [green](const float6& vertex, std::uint8_t* rgb) {
                                       rgb[0] = byteOf(127.5f + 127.5f * vertex.normal.x);
                                       rgb[1] = byteOf(127.5f + green * vertex.normal.y);
                                       rgb[2] = byteOf(127.5f + 127.5f * vertex.normal.z);
                                     });
}

Raster topLayerMap(Terrain& terrain, const Rows& heights, Progress& progress) {
  Raster map(terrain.grid().size, SampleType::f32);
  terrain.forEachBand(progress, [&](Rect band) {
    const Buffer<float> built(terrain.backend(), band.size().cells());
    terrain.composite().buildTopLayers(band, Field<float>::over(band, built.data()));
    fetch(terrain.backend(), built, band, map);
  });
  const std::vector<std::size_t>& used = terrain.usedLayers();
  std::transform(map.samples<float>().begin(), map.samples<float>().end(), heights.row<float>(0),
                 map.samples<float>().begin(), [&](float index, float height) {
                   return std::isnan(height) ? 0 : static_cast<float>(used[static_cast<std::size_t>(index)] + 1);
                 });
  return map;
}

void forEachWeightMap(Terrain& terrain, const std::function<Raster(Raster)>& resample, Progress& progress,
                      const std::function<void(std::size_t, const Rows&)>& use) {
  // Each layer's cover is kept as bytes over its own reach, since the maps follow from the top down.
  const std::size_t count = terrain.usedLayers().size();
  std::vector<Raster> covers(count);
  terrain.forEachBand(progress, [&](Rect band) {
    terrain.composite().forEachCover(band, [&](std::size_t layer, Rect cells, std::span<const float> cover) {
      const Rect reach = terrain.composite().reachOf(layer);
      if (covers[layer].size() != reach.size()) covers[layer] = Raster(reach.size(), SampleType::u8);
      std::ranges::transform(cover, covers[layer].rows().row<std::uint8_t>(cells.top - reach.top),
                             [](float weight) { return byteOf(255 * weight); });
      progress.advance(0);
    });
  });

  Raster left;
  for (std::size_t layer = count; layer-- > 0;) {
    Raster whole(terrain.grid().size, SampleType::f32);
    std::ranges::fill(whole.samples<float>(), layer == 0 ? 255.0f : 0.0f);
    const Rect reach = terrain.composite().reachOf(layer);
    if (layer > 0 && !reach.empty()) copySamples(std::exchange(covers[layer], {}).rows(), whole.rows().part(reach));
    const Raster cover = resample(std::move(whole));
    if (layer + 1 == count)
      std::ranges::fill((left = Raster(cover.size(), SampleType::u8)).samples<std::uint8_t>(), 255);
    const Raster weights(cover.size(), SampleType::u8);
    const std::span<std::uint8_t> rest = left.samples<std::uint8_t>();
    std::ranges::transform(cover.samples<float>(), rest, weights.samples<std::uint8_t>().begin(),
                           [](float share, float room) { return byteOf(room * share / 255); });
    std::ranges::transform(rest, weights.samples<std::uint8_t>(), rest.begin(), std::minus());
    use(terrain.usedLayers()[layer], weights.rows());
  }
}

}  // namespace heightstack
