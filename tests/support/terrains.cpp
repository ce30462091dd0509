#include "tests/support/terrains.hpp"

#include <fmt/core.h>

#include "app/stack/stack_file.hpp"

namespace heightstack::test {

std::vector<float> heightsOf(Terrain& terrain, Rect area) {
  const Rect all = area.within(Rect::of(terrain.grid().size));
  const Piece heights = Piece::fresh(all, SampleType::f32);
  Progress progress;
  terrain.forEachPiece(all, progress, [&](Rect cells) { terrain.buildHeights({cells, heights.part(cells)}); });
  return {heights.own.samples<float>().begin(), heights.own.samples<float>().end()};
}

void writeHeights(const fs::path& path, Size size, const std::function<double(int, int)>& heightAt) {
  std::vector<float> heights;
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) heights.push_back(static_cast<float>(heightAt(column, row)));
  }
  writeRaw(path, heights);
  writeText(path.string() + ".json", fmt::format(R"({{"width": {}, "height": {}}})", size.width, size.height));
}

void reload(ResidentTerrain& terrain) {
  Progress progress;
  terrain.adopt(terrain.loading()(progress));
}

Stack StackTest::stackFrom(const std::string& toml) const {
  writeText(scratch / "stack.toml", toml);
  return readStackFile(scratch / "stack.toml");
}

StreamedTerrain StackTest::streamed(Stack stack) {
  stack.layout = layout();
  return {std::move(stack), {GetParam().device}};
}

ResidentTerrain StackTest::terrainOf(Stack stack, Purpose purpose) {
  Progress progress;
  stack.layout = layout();
  return {std::move(stack), {GetParam().device}, purpose, progress, purpose == Purpose::editing};
}

std::vector<float> StackTest::build(const std::string& toml) const {
  StreamedTerrain terrain = streamed(stackFrom(toml));
  return heightsOf(terrain);
}

}  // namespace heightstack::test
