#include "kernels/plane_store.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "app/raster/raster.hpp"
#include "kernels/layer_table.hpp"
#include "tests/support/processors.hpp"

namespace heightstack::test {
namespace {

using enum SampleType;
using PlaneStoreTest = ProcessorTest;

std::span<const std::uint8_t> bytesIn(const Raster& raster) {
  return {raster.rows().row<std::uint8_t>(0), raster.size().cells() * bytesOf(raster.type())};
}

void expectHolds(const PlaneStore& store, const std::vector<Raster>& originals) {
  for (std::size_t i = 0; i < originals.size(); ++i) {
    const Raster returned(originals[i].size(), originals[i].type());
    store.read(i, 0, returned.rows());
    EXPECT_TRUE(std::ranges::equal(bytesIn(returned), bytesIn(originals[i]))) << "plane " << i;
  }
}

TEST_P(PlaneStoreTest, ReturnsEveryBitFromEitherLayout) {
  const Size grid{1027, 300};
  const std::vector<PlaneShape> shapes{{{5, 3}, u8}, {grid, u16},      {{1, 1}, f32},
                                       {grid, u8},   {{1027, 2}, u16}, {grid, f32}};
  const auto store = std::make_shared<PlaneStore>(backend(), layout(), grid, shapes);
  std::vector<Raster> originals;
  std::mt19937 random(1);
  for (const PlaneShape& shape : shapes) {
    const Raster& original = originals.emplace_back(shape.size, shape.type);
    std::generate_n(original.rows().row<std::uint8_t>(0), bytesIn(original).size(), std::ref(random));
    for (int first = 0; first < shape.size.height; first += 64) {
      const Rows band = original.rows().band(first, std::min(64, shape.size.height - first));
      store->write(originals.size() - 1, first, band.size.height, [&](const Rows& rows) { copySamples(band, rows); });
    }
  }
  expectHolds(*store, originals);
  const auto copied = [&](const std::shared_ptr<PlaneStore>& from, Backend& holder, Layout to) {
    auto copy = std::make_shared<PlaneStore>(holder, to, grid, shapes);
    for (std::size_t i = 0; i < shapes.size(); ++i) copy->copy({from, i}, i);
    return copy;
  };
  const auto other = copied(store, backend(), layout() == Layout::table ? Layout::array : Layout::table);
  expectHolds(*other, originals);
  expectHolds(*copied(other, cpuBackend(), layout()), originals);
}

TEST_P(PlaneStoreTest, ArrangesPlanesAsItsLayoutSays) {
  const Size grid{1024, 16};
  const PlaneStore store(backend(), layout(), grid, {{grid, u8}, {{64, 2}, u8}, {grid, u16}, {{64, 2}, u8}});
  const std::size_t margin = overreadSamples * sizeof(float);
  if (layout() == Layout::table) {
    EXPECT_EQ(store.describe(0).type, u8);
    EXPECT_EQ(store.describe(0).pointer, store.data() + margin);
    EXPECT_LT(store.bytes(), 3 * grid.cells() + 1024);
    return;
  }
  const std::size_t slice = 2 * grid.cells();
  EXPECT_EQ(store.describe(0).type, u16);
  EXPECT_EQ(store.describe(2).arrayOffset, margin + slice);
  EXPECT_EQ(store.describe(1).arrayOffset, margin + 2 * slice);
  EXPECT_EQ(store.describe(3).arrayOffset, margin + 2 * slice + 64 * 2 * 2);
  EXPECT_EQ(store.bytes() / slice, 3);
}

TEST_P(PlaneStoreTest, BorrowsRowsThatAreAlignedAndMatchTheGrid) {
  const Grid grid{{20, 3}};
  std::vector<float> samples(48 * 3);
  std::ranges::iota(samples, 0);
  const auto own = Buffer<float>::uploaded(backend(), samples);
  const auto layerOf = [&](std::size_t pitch) {
    return LayerRecipe{.heights = PlaneUse{PlaneStore::borrow(backend(), own.data(), grid.size, f32, 4 * pitch)}};
  };
  LayerTable table(backend(), grid);
  table.assign(std::array{layerOf(32), layerOf(48)});
  const Buffer<float> heights(backend(), grid.size.cells());
  TerrainJob job = table.job();
  job.heights = Field<float>::over(job.rect, heights.data());
  table.run(job);
  EXPECT_EQ(heights.downloaded().back(), (2 * 32 + 19) + (2 * 48 + 19));
  EXPECT_THROW(layerOf(20), std::invalid_argument);
  EXPECT_THROW(LayerTable(backend(), {{40, 6}}).assign(std::array{layerOf(32)}), std::invalid_argument);
}

TEST_P(PlaneStoreTest, ReportsTooLittleMemoryAndCarriesOn) {
  const Size huge{1'000'000, 1'000'000};
  EXPECT_THROW(PlaneStore(backend(), layout(), huge, std::vector<PlaneShape>(1000, {huge, f32})), OutOfMemory);
  EXPECT_EQ(Buffer<int>::uploaded(backend(), std::vector{1, 2}).downloaded(), (std::vector{1, 2}));
}

INSTANTIATE_TEST_SUITE_P(On, PlaneStoreTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
