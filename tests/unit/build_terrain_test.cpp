#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/stack/names.hpp"
#include "kernels/layer_table.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/reference.hpp"

namespace heightstack::test {
namespace {

using Layers = std::vector<ReferenceLayer>;
using enum SampleType;

/// Layers made resident on one back end.
class Resident {
 public:
  Resident(Backend& backend, Layout layout, Size size, const Layers& layers)
      : grid_{size, 2.5, 4}, table_(backend, grid_) {
    std::vector<const ReferencePlane*> planes;
    std::vector<PlaneShape> shapes;
    const auto use = [&](const ReferencePlane& plane) {
      planes.push_back(&plane);
      shapes.push_back({plane.size, plane.type});
      return PlaneUse{{nullptr, planes.size() - 1}, plane.meaning};
    };
    for (const ReferenceLayer& layer : layers) {
      recipes_.push_back(
          {.heights = use(layer.heights), .blend = layer.blend, .smooth = layer.smooth, .opacity = layer.opacity});
      if (layer.coverage) recipes_.back().coverage = use(*layer.coverage);
      if (layer.mask) recipes_.back().mask = use(*layer.mask);
    }
    store_ = std::make_shared<PlaneStore>(backend, layout, size, shapes);
    for (std::size_t i = 0; i < planes.size(); ++i) {
      std::vector<float> samples = planes[i]->samples;
      const Size shape = planes[i]->size;
      const Rows source{reinterpret_cast<std::byte*>(samples.data()), shape, f32, shape.width * sizeof(float)};
      store_->write(i, 0, shape.height, [&](const Rows& rows) { copySamples(source, rows); });
    }
    for (LayerRecipe& recipe : recipes_) {
      for (std::optional<PlaneUse>* plane : {&recipe.heights, &recipe.coverage, &recipe.mask}) {
        if (*plane) (*plane)->plane.store = store_;
      }
    }
    table_.assign(recipes_);
  }

  void show(const std::vector<int>& order) {
    std::vector<LayerRecipe> shown;
    shown.reserve(order.size());
    for (const int index : order) shown.push_back(recipes_[index]);
    table_.assign(shown);
  }

  TerrainJob job() const { return table_.job(); }

  /// Cells that the job leaves alone keep the value `unwritten`.
  std::vector<float> heights(TerrainJob job) const {
    const auto heights = Buffer<float>::uploaded(store_->backend(), std::vector(grid_.size.cells(), unwritten));
    job.heights = Field<float>::over(Rect::of(grid_.size), heights.data());
    store_->backend().buildTerrain(job);
    return heights.downloaded();
  }
  std::vector<float> heights() const { return heights(job()); }

  /// Builds the job's rectangle of vertices, and checks every vertex of the grid.
  testing::AssertionResult hasVertices(TerrainJob job, std::span<const float> heights) const {
    const float6 blank{{unwritten, unwritten, unwritten}, {unwritten, unwritten, unwritten}};
    const auto buffer = Buffer<float6>::uploaded(store_->backend(), std::vector(grid_.size.cells(), blank));
    job.vertices = Field<float6>::over(Rect::of(grid_.size), buffer.data());
    store_->backend().buildTerrain(job);
    const std::vector<float6> vertices = buffer.downloaded();
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const int x = static_cast<int>(i % grid_.size.width);
      const int y = static_cast<int>(i / grid_.size.width);
      const bool inside = x >= job.rect.left && x < job.rect.right && y >= job.rect.top && y < job.rect.bottom;
      const auto expected = std::bit_cast<std::array<float, 6>>(inside ? referenceVertex(grid_, heights, x, y) : blank);
      const auto actual = std::bit_cast<std::array<float, 6>>(vertices[i]);
      if (auto same = sameHeights(std::span(actual).first(3), std::span(expected).first(3)); !same)
        return same << " in the position at " << x << "," << y;
      if (auto same = sameHeights(std::span(actual).last(3), std::span(expected).last(3), 2e-6); !same)
        return same << " in the normal at " << x << "," << y;
    }
    return testing::AssertionSuccess();
  }

  static constexpr float unwritten = -12345;

 private:
  Grid grid_;
  std::shared_ptr<PlaneStore> store_;
  std::vector<LayerRecipe> recipes_;
  LayerTable table_;
};

Layers randomLayers(Size size, const std::vector<SampleType>& types) {
  Layers layers;
  for (const SampleType type : types) layers.push_back({ReferencePlane::random(size, type, layers.size())});
  return layers;
}

void punchVoids(ReferencePlane& plane, std::size_t every) {
  if (plane.type != f32) plane.meaning.voidCode = 7;
  for (std::size_t i = 0; i < plane.samples.size(); i += every) plane.samples[i] = plane.meaning.voidCode.value_or(NAN);
}

/// From 0 to 1, with many cells at either end.
ReferencePlane weights(Size size, unsigned seed) {
  ReferencePlane plane = ReferencePlane::random(size, u8, seed);
  for (float& sample : plane.samples) sample = std::clamp(2 * sample - 128, 0.0f, 255.0f);
  plane.meaning = {.scale = 1 / 255.0f};
  return plane;
}

class BuildTerrainTest : public ProcessorTest {
 protected:
  static void expectExact(Size size, const Layers& layers) {
    const Resident resident(backend(), layout(), size, layers);
    const std::vector<float> expected = referenceHeights(size, layers);
    EXPECT_TRUE(sameHeights(resident.heights(), expected));
    EXPECT_TRUE(resident.hasVertices(resident.job(), expected));
  }
};

TEST_P(BuildTerrainTest, SumsLayersOnGridsOfEveryShape) {
  for (const Size size : {Size{1, 1},
                          {1, 37},
                          {37, 1},
                          {2, 2},
                          {239, 7},
                          {241, 13},
                          {257, 257},
                          {1031, 150},
                          {2, 100000},
                          {100000, 2},
                          {1, 400000}}) {
    SCOPED_TRACE(testing::Message() << size.width << " x " << size.height);
    expectExact(size, randomLayers(size, {u16, u8, f32, f32}));
  }
}

TEST_P(BuildTerrainTest, SumsRunsOfEveryLength) {
  for (const SampleType type : {u8, u16, f32}) {
    for (const int count : {1, 2, 3, 7, 8, 9, 31}) {
      SCOPED_TRACE(testing::Message() << count << " of " << nameOf(type));
      expectExact({800, 15}, randomLayers({800, 15}, std::vector(count, type)));
    }
  }
}

TEST_P(BuildTerrainTest, SumsFiveThousandLayers) {
  std::vector<SampleType> types;
  types.reserve(5000);
  for (int i = 0; i < 5000; ++i) types.push_back(static_cast<SampleType>(i / 11 % 3));
  expectExact({19, 9}, randomLayers({19, 9}, types));
}

TEST_P(BuildTerrainTest, IsFlatWithNoLayerVisible) {
  Resident resident(backend(), layout(), {20, 10}, randomLayers({20, 10}, {u16}));
  resident.show({});
  EXPECT_TRUE(sameHeights(resident.heights(), std::vector(200, 0.0f)));
  EXPECT_TRUE(resident.hasVertices(resident.job(), std::vector(200, 0.0f)));
}

TEST_P(BuildTerrainTest, HidesAndReordersByTheTableAlone) {
  const Layers layers = randomLayers({50, 20}, {u16, u8, f32, u16});
  Resident resident(backend(), layout(), {50, 20}, layers);
  resident.show({3, 0, 2});
  EXPECT_TRUE(sameHeights(resident.heights(), referenceHeights({50, 20}, Layers{layers[3], layers[0], layers[2]})));
}

TEST_P(BuildTerrainTest, KeepsVoidsOutOfSumsAndNormals) {
  for (const SampleType base : {u8, u16, f32}) {
    Layers layers = randomLayers({300, 20}, {base, base, u16, u16, f32});
    for (const int i : {0, 1, 3, 4}) punchVoids(layers[i].heights, 5 + 2 * i);
    expectExact({300, 20}, layers);
  }
}

TEST_P(BuildTerrainTest, AppliesEveryBlendWithWeightsAndVoids) {
  const Size size{70, 30};
  for (const auto& [name, blend] : blendNames) {
    SCOPED_TRACE(name);
    Layers layers = randomLayers(size, {u8, u16, u8, f32, u16, f32});
    layers[3].opacity = 0.3f;
    layers[4].mask = ReferencePlane{size, f32, weights(size, 5).samples, {.scale = 1 / 200.0f}};
    layers[4].opacity = 0.75f;
    layers[0].coverage = weights(size, 1);
    layers[1].mask = weights(size, 2);
    layers[2].mask = weights(size, 3);
    layers[2].coverage = weights(size, 4);
    punchVoids(layers[1].heights, 7);
    punchVoids(layers[3].heights, 11);
    for (ReferenceLayer& layer : layers) {
      layer.blend = blend;
      expectExact(size, Layers(layers.data(), &layer + 1));
    }
  }
}

TEST_P(BuildTerrainTest, MixesModesAndMasksOfEveryType) {
  const Size size{530, 20};
  Layers layers;
  for (unsigned i = 0; i < 36; ++i) {
    ReferenceLayer& layer =
        layers.emplace_back(ReferenceLayer{ReferencePlane::random(size, static_cast<SampleType>(i % 3), i)});
    layer.blend = blendNames[i % std::size(blendNames)].value;
    if (layer.blend == Blend::multiply) layer.heights.meaning = {.scale = 1e-6f, .offset = 0.9f};
    if (i % 4 < 3)
      layer.mask = ReferencePlane{size, static_cast<SampleType>(i % 4), weights(size, i).samples, {1 / 255.0f}};
    if (i % 5 == 0) punchVoids(layer.heights, 17 + i);
    if (i == 12 || i == 35) expectExact(size, layers);
  }
}

TEST_P(BuildTerrainTest, WritesOnlyItsRectangle) {
  const Size size{600, 40};
  const Layers layers = randomLayers(size, std::vector(70, u16));
  const Resident resident(backend(), layout(), size, layers);
  const std::vector<float> whole = referenceHeights(size, layers);
  for (const Rect rect : {Rect{0, 0, 1, 1}, {599, 39, 600, 40}, {13, 5, 531, 26}, {16, 1, 256, 7}, {7, 7, 7, 20}}) {
    TerrainJob job = resident.job();
    job.rect = rect;
    std::vector expected(whole.size(), Resident::unwritten);
    for (int y = rect.top; y < rect.bottom; ++y) {
      std::copy_n(&whole[y * size.width + rect.left], rect.size().width, &expected[y * size.width + rect.left]);
    }
    EXPECT_TRUE(sameHeights(resident.heights(job), expected));
    EXPECT_TRUE(resident.hasVertices(job, whole));
  }
}

TEST_P(BuildTerrainTest, ContinuesFromTheHeightsBeneath) {
  const Size size{300, 21};
  const Layers layers = randomLayers(size, std::vector(9, u16));
  const Resident resident(backend(), layout(), size, layers);
  TerrainJob job = resident.job();
  job.layerCount = 3;
  const auto beneath = Buffer<float>::uploaded(backend(), resident.heights(job));
  job.layers += 3;
  job.bounds += 3;
  job.layerCount = 6;
  job.beneath = Field<const float>::over(job.rect, beneath.data());
  EXPECT_TRUE(sameHeights(resident.heights(job), referenceHeights(size, layers)));
  EXPECT_TRUE(resident.hasVertices(job, referenceHeights(size, layers)));
}

TEST_P(BuildTerrainTest, EnlargesByAMonotoneCubicWithTheSameBitsEverywhere) {
  const Size grid{1100, 45};
  for (const Size size : {Size{1, 1}, {2, 2}, {1, 45}, {1100, 3}, {37, 23}, {1099, 44}}) {
    SCOPED_TRACE(testing::Message() << size.width << " x " << size.height);
    Layers layers = randomLayers(size, {u16, f32, u8});
    if (size.cells() > 100) {
      punchVoids(layers[0].heights, 41);
      punchVoids(layers[1].heights, 13);
      layers[1].mask = weights({9, 5}, 1);
      layers[2].coverage = weights(size, 2);
    }
    const Resident resident(backend(), layout(), grid, layers);
    const std::vector<float> heights = resident.heights();
    EXPECT_TRUE(sameHeights(heights, referenceHeights(grid, layers), 2e-4));
    EXPECT_TRUE(resident.hasVertices(resident.job(), heights));
    TearDown();
    EXPECT_TRUE(sameHeights(heights, Resident(cpuBackend(), Layout::table, grid, layers).heights()));
    SetUp();
  }
}

TEST_P(BuildTerrainTest, EnlargingKeepsSamplesAndNeverOvershoots) {
  const Layers layers = randomLayers({513, 9}, {u16});
  const std::vector<float> coarse = referenceHeights({513, 9}, layers);
  const std::vector<float> fine = Resident(backend(), layout(), {1025, 17}, layers).heights();
  for (int y = 0; y < 17; ++y) {
    for (int x = 0; x < 1025; ++x) {
      const auto [low, high] =
          std::minmax({coarse[y / 2 * 513 + x / 2], coarse[y / 2 * 513 + (x + 1) / 2],
                       coarse[(y + 1) / 2 * 513 + x / 2], coarse[(y + 1) / 2 * 513 + (x + 1) / 2]});
      ASSERT_TRUE(fine[y * 1025 + x] >= low && fine[y * 1025 + x] <= high) << x << "," << y;
    }
  }
}

TEST_P(BuildTerrainTest, EnlargingLeavesNoFacets) {
  ReferencePlane wave{{33, 1}};
  for (int x = 0; x < 33; ++x) wave.samples.push_back(100 * std::sin(x * std::numbers::pi_v<float> / 8));
  const std::vector<float> fine = Resident(backend(), layout(), {1025, 1}, {{wave}}).heights();
  // Straight lines between the samples would bend by 0.48 at a crest, where the wave itself bends by 0.015.
  for (int x = 1; x < 1024; ++x) ASSERT_LT(std::abs(fine[x - 1] - 2 * fine[x] + fine[x + 1]), 0.04) << x;
}

TEST_P(BuildTerrainTest, FindsTheRangeOfHeights) {
  std::vector<float> values(300'003, 1);
  values[6] = -4;
  values[7] = -9;
  values[300'000] = 8;
  values[12] = values[100'001] = NAN;
  const auto buffer = Buffer<float>::uploaded(backend(), values);
  const HeightRange all = backend().heightRange(buffer.data(), values.size(), 1);
  const HeightRange sixths = backend().heightRange(buffer.data(), 50'001, 6);
  EXPECT_EQ(std::tuple(all.low, all.high, all.voids), std::tuple(-9, 8, 2));
  EXPECT_EQ(std::tuple(sixths.low, sixths.high, sixths.voids), std::tuple(-4, 8, 1));
}

INSTANTIATE_TEST_SUITE_P(On, BuildTerrainTest, testing::ValuesIn(everyProcessor()), processorName);

using LargeGridTest = ProcessorTest;

TEST_P(LargeGridTest, AddressesVerticesPastTwoGibibytes) {
  const Size size{9500, 9500};
  ReferencePlane ramp{{2, 2}, f32, {0, 0, 9499, 9499}};
  const Resident resident(backend(), layout(), size, {{ramp}});
  const Buffer<float6> vertices(backend(), size.cells());
  TerrainJob job = resident.job();
  job.vertices = Field<float6>::over(job.rect, vertices.data());
  job.rect.top = size.height - 20;
  backend().buildTerrain(job);
  float6 last{};
  backend().copy(std::as_bytes(vertices.span().last(1)), reinterpret_cast<std::byte*>(&last));
  EXPECT_EQ(std::tuple(last.pos.x, last.pos.y, last.pos.z), std::tuple(9499 * 2.5f, 0, 9499));
}

INSTANTIATE_TEST_SUITE_P(On, LargeGridTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
