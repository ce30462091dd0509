#include "tests/support/terrains.hpp"

#include <fmt/core.h>

#include "app/stack/stack_file.hpp"

namespace heightstack::test {
namespace {

struct Collector final : HeightSink {
  explicit Collector(Size size) : width(size.width) {}

  Rows roomFor(int firstRow, int rowCount) override {
    EXPECT_EQ(heights.size(), (Size{width, firstRow}.cells()));
    band = Raster({width, rowCount}, SampleType::f32);
    return band.rows();
  }
  void take(const Rows& rows) override {
    heights.insert(heights.end(), rows.row<float>(0), rows.row<float>(rows.size.height));
  }

  int width;
  Raster band;
  std::vector<float> heights;
};

}  // namespace

std::vector<float> heightsOf(Terrain& terrain) {
  Collector collector(terrain.grid().size);
  Progress progress;
  terrain.buildHeights(collector, progress);
  return collector.heights;
}

void writeHeights(const fs::path& path, Size size, const std::function<double(int, int)>& heightAt) {
  std::vector<float> heights;
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) heights.push_back(static_cast<float>(heightAt(column, row)));
  }
  writeRaw(path, heights);
  writeText(path.string() + ".json", fmt::format(R"({{"width": {}, "height": {}}})", size.width, size.height));
}

void reload(Terrain& terrain) {
  Progress progress;
  terrain.adopt(terrain.loading()(progress));
}

Stack StackTest::stackFrom(const std::string& toml) const {
  writeText(scratch / "stack.toml", toml);
  return readStackFile(scratch / "stack.toml");
}

Terrain StackTest::terrainOf(Stack stack, Purpose purpose) {
  Progress progress;
  stack.layout = layout();
  return {std::move(stack), {GetParam().device}, purpose, progress, purpose == Purpose::editing};
}

std::vector<float> StackTest::build(const std::string& toml) const {
  Terrain terrain = terrainOf(stackFrom(toml));
  return heightsOf(terrain);
}

}  // namespace heightstack::test
