// Writes the files that the bundled sample's stack.toml draws on: make_sample FOLDER
#include <cmath>
#include <exception>
#include <iostream>

#include "app/io/raster_file.hpp"
#include "assets/make_sample/erosion.hpp"
#include "assets/make_sample/noise.hpp"
#include "assets/make_sample/stamps.hpp"

namespace heightstack::sample {
namespace {

constexpr int fullSide = 1025;
constexpr float extent = 11264;                    // This gives cells of 11 m.
constexpr float simulatedExtent = 1.25f * extent;  // The margin, where the edges distort the rivers, is cut off.

/// Returns 0 on the plain and in the valley that winds into the range, and 1 in the heart of the range.
float mountainsAt(Point point) {
  const auto [east, north] = warped(point, 4500, 1);
  const float inland = 0.87f * north - 0.5f * east;
  const float fromValley = std::abs(0.87f * east + 0.5f * north - 500 - 700 * std::sin(inland / 1400));
  const float valley = smoothStep(2000, 0, fromValley) * smoothStep(5500, -500, inland);
  const float farSide = smoothStep(4500, 7500, std::max(north, -east));  // Keeps the crest inside the terrain.
  return smoothStep(-8000, 3000, inland) * (1 - 0.9f * valley) * (1 - 0.7f * farSide);
}

float steepnessAt(Point point) {
  const float hardness = 1 + 0.8f * Noise{1500, 5, 3}.at(point);
  return (0.02f + 0.4f * mountainsAt(point)) * hardness;
}

/// Erodes on ever finer grids: the coarse ones settle the great valleys cheaply, and the fine ones add the gullies.
Surface erodedBedrock() {
  Surface ground = Surface::from(129, simulatedExtent, [](Point point) {
    return 200 + mountainsAt(point) * (650 + 500 * Noise{2500, 5, 4}.at(point)) + 40 * Noise{900, 3, 5}.at(point);
  });
  erode(ground, ground.withValues(steepnessAt), 500, 30);
  struct Stage {
    int side;
    float extent;
    int steps;
    float uplift;
  };
  for (const Stage stage : {Stage{257, simulatedExtent, 40, 40}, Stage{513, simulatedExtent, 30, 15},
                            Stage{fullSide, 1.05f * extent, 20, 8}}) {
    // Bending the coarser grid's rivers hides its directions, and roughness gives new gullies somewhere to start.
    const float cell = ground.cellSize();
    ground = Surface::from(stage.side, stage.extent, [&](Point point) {
      const float roughness = 1.2f * cell * steepnessAt(point) * Noise{4 * cell, 3, 6}.at(point);
      return ground.at(warped(point, 9 * cell, stage.side)) + roughness;
    });
    erode(ground, ground.withValues(steepnessAt), stage.steps, stage.uplift);
  }
  return blurred(ground, 7);  // The blur stands for soil creep.
}

/// Returns the range before rivers cut it: a smooth surface that rests on the summits.
Surface summitLevel(const Surface& bedrock) {
  const Surface coarse = Surface::from(129, bedrock.extent, [&](Point point) { return bedrock.at(point); });
  Surface envelope = coarse;
  for (int round = 0; round < 12; ++round) {
    for (int cell = 0; cell < envelope.cells(); ++cell) envelope[cell] = std::max(envelope[cell], coarse[cell]);
    envelope = blurred(envelope, 170);
  }
  return envelope;
}

/// Returns the thickness of the gravel that buries the low valleys, up to a level above the rivers nearby.
Surface sedimentOn(const Surface& bedrock) {
  const Surface catchments = catchmentsOf(bedrock);
  Surface riverHeights = catchments;
  for (int cell = 0; cell < bedrock.cells(); ++cell) riverHeights[cell] *= bedrock[cell];
  riverHeights = blurred(riverHeights, 300);
  const Surface rivers = blurred(catchments, 300);
  return bedrock.withValues([&](Point point) {
    const float river = riverHeights.at(point) / rivers.at(point);
    const float depth = river + std::lerp(62.0f, -60.0f, smoothStep(200, 850, river)) - bedrock.at(point);
    constexpr float apron = 14;  // Rounds the foot of each hillside.
    const float overlap = std::max(apron - std::abs(depth), 0.0f);
    return std::max(depth, 0.0f) + overlap * overlap / (4 * apron);
  });
}

/// `step` is the metres between greys. Coarser steps than 16 bits allow make much smaller files.
void writeLayer(const std::filesystem::path& file, const Surface& layer, double step) {
  const Grid grid{{layer.side, layer.side}, layer.cellSize(), layer.cellSize()};
  const Raster heights(grid.size, SampleType::f32);
  std::ranges::copy(layer.values, heights.samples<float>().begin());
  const double low = std::floor(std::ranges::min(layer.values));
  const Range range{low, low + 65535 * step};
  RasterFile greys(file, {.size = grid.size, .type = SampleType::u16},
                   Sidecar{grid.size, range, {{grid.cellWidth, grid.cellHeight}}}, false);
  greys.write(quantised(heights.rows(), range).rows());
  RasterCommit commit;
  commit.addRaster(greys.file(), greys.beside());
  commit.run();
}

void writeSample(const std::filesystem::path& folder) {
  const Surface bedrock = erodedBedrock();
  const Surface summits = summitLevel(bedrock);
  const Surface sediment = sedimentOn(bedrock);
  const auto layer = [](const auto& heightAt) { return Surface::from(fullSide, extent, heightAt); };

  create_directories(folder / "stamps");
  writeLayer(folder / "1_uplift.png", Surface::from(257, extent, [&](Point p) { return summits.at(p); }), 1.0 / 32);
  writeLayer(folder / "2_valleys.png", layer([&](Point p) { return bedrock.at(p) - summits.at(p); }), 1.0 / 16);
  writeLayer(folder / "3_sediment.png", layer([&](Point p) { return sediment.at(p); }), 1.0 / 16);
  writeLayer(folder / "stamps/volcano.png", volcano(), 1.0 / 65535);
  writeLayer(folder / "stamps/crater.png", crater(), 1.0 / 32);
}

}  // namespace
}  // namespace heightstack::sample

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: make_sample FOLDER\n";
    return 2;
  }
  try {
    heightstack::sample::writeSample(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "make_sample: " << error.what() << '\n';
    return 1;
  }
}
