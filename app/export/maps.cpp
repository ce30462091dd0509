#include "app/export/maps.hpp"

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/export/bytes.hpp"

namespace heightstack {
namespace {

/// Calls `shade` with each cell's vertex, and its samples of the map.
template <class Sample, class Shade>
Piece mapOfVertices(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells, SampleType type, int channels,
                    const Shade& shade) {
  const Piece ground = heights.read(cells.grown(1).within(Rect::of(grid.grid.size)));
  Piece map = Piece::of(cells, Raster({channels * cells.size().width, cells.size().height}, type));
  using Block = tbb::blocked_range2d<int>;
  const auto shadeBlock = [&](const Block& block) {
    TerrainJob job{grid.grid, {block.cols().begin(), block.rows().begin(), block.cols().end(), block.rows().end()}};
    const Buffer<float6> vertices(cpuBackend(), job.rect.size().cells());
    job.rowScales = grid.rowScales.empty() ? nullptr : grid.rowScales.data();
    job.beneath = ground.floats().readOnly();
    job.vertices = Field<float6>::over(job.rect, vertices.data());
    cpuBackend().buildTerrain(job);
    const int width = job.rect.size().width;
    for (int y = job.rect.top; y < job.rect.bottom; ++y) {
      const float6* row = job.vertices.at(job.rect.left, y);
      auto* target = map.rows.row<Sample>(y - cells.top) + channels * (job.rect.left - cells.left);
      for (int x = 0; x < width; ++x) shade(row[x], target + channels * x);
    }
  };
  tbb::parallel_for(Block(cells.top, cells.bottom, 16, cells.left, cells.right, 4096), shadeBlock,
                    tbb::simple_partitioner());
  return map;
}

/// Moves a layer's share of what is `left` of each cell's 255 into its `weights`.
void takeShare(const SpillableRaster& cover, Rect cells, const SpillableRaster& left, const SpillableRaster& weights) {
  if (cells.empty()) return;
  forEachBand(cells, rowsPerBand(cells.size().width), [&](Rect band) {
    const Piece shares = Piece::fresh(band, SampleType::f32);
    cover.read(band, shares.rows);
    const Piece rest = left.read(band);
    const Piece own = weights.bufferFor(band);
    for (int y = 0; y < band.size().height; ++y) {
      const std::span free(rest.rows.row<std::uint8_t>(y), band.size().width);
      const std::span taken(own.rows.row<std::uint8_t>(y), free.size());
      std::ranges::transform(std::span(shares.rows.row<float>(y), free.size()), free, taken.begin(),
                             [](float share, float most) { return byteOf(most * share / 255); });
      std::ranges::transform(free, taken, free.begin(), std::minus());
    }
    left.write(band, rest.rows);
    weights.write(band, own.rows);
  });
}

}  // namespace

SlopeGrid::SlopeGrid(const GridSpec& gridSpec, double exaggeration)
    : grid{gridSpec.grid.size, gridSpec.grid.cellWidth / exaggeration, gridSpec.grid.cellHeight / exaggeration} {
  for (const CellSize cell : gridSpec.rowCells())
    rowScales.push_back(SlopeScale::of({cell.width / exaggeration, cell.height / exaggeration}));
}

Piece slopeMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells) {
  return mapOfVertices<float>(heights, grid, cells, SampleType::f32, 1, [](const float6& vertex, float* degrees) {
    const auto [x, y, z] = vertex.normal;
    *degrees = std::atan(std::sqrt(x * x + y * y) / z) * (180 / std::numbers::pi_v<float>);
    if (std::isnan(vertex.pos.z)) *degrees = voidHeight;
  });
}

Piece hillshadeMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells) {
  return mapOfVertices<std::uint8_t>(
      heights, grid, cells, SampleType::u8, 1, [](const float6& vertex, std::uint8_t* grey) {
        const float light = (vertex.normal.y - vertex.normal.x) / 2 + vertex.normal.z / std::numbers::sqrt2_v<float>;
        *grey = std::isnan(vertex.pos.z) ? 0 : byteOf(1 + 254 * std::max(light, 0.0f));
      });
}

Piece normalMap(const SpillableRaster& heights, const SlopeGrid& grid, Rect cells, bool isDirectX) {
  const float green = isDirectX ? -127.5f : 127.5f;
  return mapOfVertices<std::uint8_t>(heights, grid, cells, SampleType::u8, 3,
                                     [green](const float6& vertex, std::uint8_t* rgb) {
                                       rgb[0] = byteOf(127.5f + 127.5f * vertex.normal.x);
                                       rgb[1] = byteOf(127.5f + green * vertex.normal.y);
                                       rgb[2] = byteOf(127.5f + 127.5f * vertex.normal.z);
                                     });
}

SpillableRaster attributeMap(const AnyAttribute& attribute, const SpillableRaster& heights, const SlopeGrid& grid,
                             Rect cells) {
  SpillableRaster map(cells, SampleType::f32, heights.spillPool());
  const Size halo = haloOf(attribute, grid.grid);
  MapPool pool(cpuBackend());
  forEachBand(cells, std::max(16 * rowsPerBand(cells.size().width * sizeof(float)), 4 * halo.height), [&](Rect band) {
    const Piece ground = heights.read(withHalo(band, halo, grid.grid.size));
    const Piece piece = map.bufferFor(band);
    runOperator(attribute,
                {grid.grid,
                 grid.rowScales.empty() ? nullptr : grid.rowScales.data(),
                 {ground.floats().readOnly(), ground.cells},
                 {piece.floats(), band}},
                pool);
    map.write(band, piece.rows);
  });
  return map;
}

SpillableRaster maskMap(StreamedTerrain& terrain, std::size_t layer, Rect cells, Progress& progress) {
  SpillableRaster map(cells, SampleType::f32, terrain.spillPool());
  if (terrain.stack().layers[layer].isMaterial()) terrain.includeMaterials();
  terrain.forEachPiece(cells, progress, [&](Rect part) {
    const std::span all = terrain.usedLayersAndMaterials();
    const Piece piece = map.bufferFor(part);
    if (const std::size_t used = std::ranges::find(all, layer) - all.begin(); used < all.size()) {
      terrain.composite().buildWeights(piece, used);
    } else {
      // An inlined group has a weight of 1 everywhere.
      for (int y = part.top; y < part.bottom; ++y)
        std::fill_n(piece.floats().at(part.left, y), part.size().width, 1.0f);
    }
    map.write(part, piece.rows);
  });
  return map;
}

SpillableRaster soilMap(StreamedTerrain& terrain, std::size_t layer, SoilMoved soil, Rect cells, Progress& progress) {
  SpillableRaster map(cells, SampleType::f32, terrain.spillPool());
  const std::size_t used = std::ranges::find(terrain.usedLayers(), layer) - terrain.usedLayers().begin();
  terrain.forEachPiece(cells, progress, [&](Rect part) {
    const Piece piece = map.bufferFor(part);
    terrain.composite().buildSoilMoved(piece, used, soil);
    map.write(part, piece.rows);
  });
  return map;
}

SpillableRaster waterMap(StreamedTerrain& terrain, const SpillableRaster& heights, const OutputSettings& output,
                         Progress& progress) {
  auto* find = output.map == MapKind::basins ? findBasins : findPitDepths;
  if (output.map == MapKind::flow) find = findFlow;
  SpillableRaster map;
  terrain.compute(progress, [&](const ComputeContext& context) {
    map = find({heights, terrain.grid(), terrain.plan().rowCells()}, output.seaLevel, context);
  });
  return map;
}

SpillableRaster topLayerMap(StreamedTerrain& terrain, const SpillableRaster& heights, SampleType type,
                            Progress& progress) {
  SpillableRaster map(heights.cells(), type, terrain.spillPool());
  const std::span used = terrain.usedLayers();
  terrain.forEachPiece(map.cells(), progress, [&](Rect cells) {
    const Piece layers = Piece::fresh(cells, SampleType::f32);
    terrain.composite().buildTopLayers(layers);
    const Piece ground = heights.read(cells);
    for (int y = 0; y < cells.size().height; ++y) {
      const std::span row(layers.rows.row<float>(y), cells.size().width);
      std::ranges::transform(
          row, std::span(ground.rows.row<float>(y), row.size()), row.begin(), [&](float index, float height) {
            return std::isnan(height) ? 0 : static_cast<float>(used[static_cast<std::size_t>(index)] + 1);
          });
    }
    map.write(cells, layers.rows);
  });
  return map;
}

void forEachWeightMap(StreamedTerrain& terrain, Rect area, Rect cells,
                      const std::function<SpillableRaster(const SpillableRaster&)>& resample, Progress& progress,
                      const std::function<void(std::size_t, const SpillableRaster&)>& use) {
  std::vector<std::size_t> layers;
  for (std::size_t layer = 0; layer < terrain.usedLayers().size(); ++layer) {
    if (terrain.plan().layers[terrain.usedLayers()[layer]].role.nesting == 0) layers.push_back(layer);
  }
  // Each layer's cover is kept as bytes over its own bounds, since the maps follow from the top down.
  std::vector<SpillableRaster> covers(terrain.usedLayers().size());
  for (const std::size_t layer : std::span(layers).subspan(1))
    covers[layer] =
        SpillableRaster(terrain.composite().graph().boundsOf(layer).within(area), SampleType::u8, terrain.spillPool());
  terrain.forEachPiece(area, progress, [&](Rect piece) {
    terrain.composite().forEachCover(piece, [&](std::size_t layer, Rect covered, std::span<const float> cover) {
      if (layer == layers.front()) return;
      const Raster bytes(covered.size(), SampleType::u8);
      std::ranges::transform(cover, bytes.samples<std::uint8_t>().begin(),
                             [](float weight) { return byteOf(255 * weight); });
      covers[layer].write(covered, bytes.rows());
    });
  });

  const SpillableRaster left(cells, SampleType::u8, terrain.spillPool());
  const SpillableRaster weights(cells, SampleType::u8, terrain.spillPool());
  fillBytes(left, cells, 255);
  fillBytes(weights, cells, 0);
  for (auto layer = layers.rbegin(); *layer != layers.front(); ++layer) {
    const SpillableRaster cover = resample(std::exchange(covers[*layer], {}));
    const Rect covered = cover.cells().within(cells);
    takeShare(cover, covered, left, weights);
    use(terrain.usedLayers()[*layer], weights);
    fillBytes(weights, covered, 0);
  }
  use(terrain.usedLayers()[layers.front()], left);
}

}  // namespace heightstack
