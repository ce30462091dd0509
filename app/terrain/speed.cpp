#include "app/terrain/speed.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <random>
#include <vector>

#include "app/raster/raster.hpp"
#include "kernels/layer_table.hpp"

namespace heightstack {
namespace {

constexpr int rounds = 15;

/// Returns a size well past any cache, and large enough that starting and ending a copy count for nothing.
std::size_t copyBytesOn(Device device) { return std::size_t{device == Device::cuda ? 2048U : 512U} << 20; }

std::vector<PlaneShape> shapesOf(const SpeedCase& test) { return {test.layers, PlaneShape{test.size, test.type}}; }

/// The layers hold noise, since a GPU draws less power on zeros, and runs faster.
void fillWithNoise(PlaneStore& store, const SpeedCase& test) {
  const int bandRows = std::min(rowsPerBand(test.size.width * bytesOf(test.type)), test.size.height);
  const Raster noise({test.size.width, 2 * bandRows}, test.type);
  withSampleType(test.type, [&]<class Sample>(Sample) {
    std::ranges::generate(noise.samples<Sample>(),
                          [random = std::minstd_rand()]() mutable { return static_cast<Sample>(random()); });
  });
  tbb::parallel_for(std::size_t{0}, test.layers, [&](std::size_t layer) {
    tbb::parallel_for(0, test.size.height, bandRows, [&](int first) {
      const int count = std::min(bandRows, test.size.height - first);
      const Rows band = noise.rows().band(static_cast<int>((layer + first / bandRows) % bandRows), count);
      store.write(layer, first, count, [&](const Rows& rows) { copySamples(band, rows); });
    });
  });
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

std::size_t SpeedCase::bytesNeeded(Device device) const {
  return PlaneStore::bytesNeeded(layout, size, shapesOf(*this)) + size.cells() * sizeof(float6) +
         2 * copyBytesOn(device);
}

Speed measureSpeed(Backend& backend, const SpeedCase& test) {
  const auto shared = std::make_shared<PlaneStore>(backend, test.layout, test.size, shapesOf(test));
  PlaneStore& store = *shared;
  fillWithNoise(store, test);
  std::vector<LayerRecipe> recipes(test.layers);
  for (std::size_t i = 0; i < test.layers; ++i) recipes[i].heights = {{shared, i}, {.scale = 0.0013f, .offset = -7}};
  LayerTable table(backend, {test.size});
  table.assign(recipes);
  const Buffer<float6> vertices(backend, test.size.cells());
  TerrainJob job = table.job();
  job.vertices = Field<float6>::over(job.rect, vertices.data());

  const Buffer<std::byte> source(backend, copyBytesOn(backend.device()));
  const Buffer<std::byte> copy(backend, source.size());
  for (std::size_t filled = 0, piece = store.bytes() / 128 * 128; filled < source.size(); filled += piece) {
    backend.duplicate({store.data(), std::min(piece, source.size() - filled)}, source.data() + filled);
  }
  // Each run is timed after a run of its own kind, which hides a GPU's launch and warms its pages.
  const auto time = [&](const auto& work) {
    work();
    return backend.secondsFor(work);
  };
  std::vector<double> builds;
  std::vector<double> copies;
  for (int round = 0; round < rounds; ++round) {
    copies.push_back(time([&] { backend.duplicate(source.span(), copy.data()); }));
    builds.push_back(time([&] { backend.buildTerrain(job); }));
  }
  return {median(builds), 2 * static_cast<double>(source.size()) / median(copies)};
}

}  // namespace heightstack
