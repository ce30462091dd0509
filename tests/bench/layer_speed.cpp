// Times layers of each kind, and edits, from a stack to its vertices: layer_speed cpu|cuda SIDE [PART_OF_A_NAME]
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <random>

#include "app/paint/stroke.hpp"
#include "app/stack/names.hpp"
#include "app/terrain/resident_terrain.hpp"
#include "app/terrain/speed.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/files.hpp"

namespace heightstack::test {
namespace {

class LayerBench {
 public:
  LayerBench(Backend& backend, int side, std::string wanted)
      : backend_(backend), side_(side), wanted_(std::move(wanted)), vertices_(backend, Size{side, side}.cells()) {
    bandwidth_ = measureSpeed(backend, {{256, 256}, 1}).bandwidth;
    fmt::print("{}, {} x {}, copy at {:.0f} GB/s\n", backend.description(), side, side, bandwidth_ / 1e9);
  }

  void timeMixed(int count, const std::string& heights, const std::string& mask) {
    const std::string name = fmt::format("mixed: {} {} layers, {} masks", count, heights, mask.empty() ? "no" : mask);
    if (!isWanted(name)) return;
    Stack stack = empty();
    for (int i = 0; i < count; ++i) {
      LayerSettings& layer = stack.layers.emplace_back(fileLayer(heights, side_));
      layer.blend = blendNames[i % std::size(blendNames)].value;
      if (i > 0 && !mask.empty()) layer.masks = {{.file = fileOf(mask, side_)}};
    }
    ResidentTerrain terrain = open(stack, Purpose::picture);
    const double time = timeWhole(terrain);
    const auto bytes = static_cast<double>(terrain.composite().bytesPerBuild());
    fmt::print("{:<52} {:9.3f} ms, {:.1f}% of its floor\n", name, time, 1e5 * bytes / bandwidth_ / time);
  }

  /// Of eight such layers, each over the whole grid.
  void timeKind(const std::string& name, const std::function<LayerSettings()>& layer) {
    if (!isWanted(name)) return;
    Stack stack = empty();
    while (stack.layers.size() < 8) stack.layers.push_back(layer());
    ResidentTerrain terrain = open(stack, Purpose::picture);
    const double time = timeWhole(terrain);
    fmt::print("{:<52} {:9.3f} ms, {:.3g} billion cells a second\n", name, time,
               8e-6 * static_cast<double>(vertices_.size()) / time);
  }

  void timeTopEdit(int count) {
    const std::string name = fmt::format("edit: the top of {} u16 layers", count);
    if (!isWanted(name)) return;
    Stack stack = empty();
    while (std::ssize(stack.layers) < count) stack.layers.push_back(fileLayer("u16", side_));
    ResidentTerrain terrain = open(stack, Purpose::editing);
    fmt::print("{:<52} {:9.3f} ms\n", name,
               timeEdit(terrain, stack, [&](int round) { stack.layers.back().opacity = 0.5 + 0.01 * round; }));
  }

  void timeStamps(int count) {
    if (!isWanted("stamps")) return;
    Stack stack = empty();
    stack.layers.push_back(fileLayer("u16", side_));
    std::mt19937 random(1);
    const auto share = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    for (int i = 0; i < count; ++i) {
      LayerSettings& layer = stack.layers.emplace_back(fileLayer("u16", 512));
      layer.place = {side_ * share(), side_ * share(), side_ * (0.025 + 0.075 * share()), std::nullopt, 360 * share()};
      layer.blend = Blend::smoothMax;
      layer.feather = 20;
    }
    ResidentTerrain whole = open(stack, Purpose::picture);
    fmt::print("{:<52} {:9.3f} ms, {} resident\n", fmt::format("stamps: all {}", count), timeWhole(whole),
               describeBytes(whole.bytesResident()));
    ResidentTerrain terrain = open(stack, Purpose::editing);
    for (const int index : {count, count / 2, 1}) {
      stack.layers[index].place = {side_ / 2.0, side_ / 2.0, side_ / 16.0, std::nullopt, 30};
      const double time = timeEdit(terrain, stack, [&](int round) {
        stack.layers[index].place = {side_ / 2.0 + 7 * round, side_ / 2.0, side_ / 16.0, std::nullopt, 30};
      });
      fmt::print("{:<52} {:9.3f} ms\n", fmt::format("stamps: a step of dragging number {}", index), time);
    }
  }

  /// Eight materials by height and slope, from kept heights to their weights, or to their colour.
  void timeMaterials(bool givesColours) {
    const std::string name = fmt::format("materials: the {} of 8", givesColours ? "colour" : "weights");
    if (!isWanted(name)) return;
    Stack stack = empty();
    stack.layers = {fileLayer("u16", side_), {.content = Material{}}};
    for (int i = 1; i < 8; ++i) {
      MaskSettings mask{.falloff = 0.1};
      if (i % 3 != 0) mask.height = {60.0 * i, 512};
      if (i % 3 != 1) mask.slope = {10.0 * i, 90};
      stack.layers.push_back({.content = Material{}, .masks = {mask}});
    }
    ResidentTerrain terrain = open(stack, Purpose::editing);
    terrain.composite().prepareFor(1, std::chrono::hours(1));
    MapPool pool(backend_);
    const Rect whole = Rect::of({side_, side_});
    const std::array maps{pool.take(whole), pool.take(whole)};
    const MixMaterials job = givesColours ? MixMaterials{.cells = whole, .colours = maps[0].field}
                                          : MixMaterials{.cells = whole, .weights = {maps[0].field, maps[1].field}};
    Composite& composite = terrain.composite();
    const double time = medianMilliseconds(backend_, [&](int /*round*/) { composite.buildMaterials(job); });
    const double bytes = (givesColours ? 8.0 : 12.0) * static_cast<double>(vertices_.size());
    fmt::print("{:<52} {:9.3f} ms, {:.2f} times its floor\n", name, time, time * bandwidth_ / (1e3 * bytes));
  }

  /// Dabs are a tenth of the brush apart, so each step makes one.
  void timeBrush(const std::string& name, BrushKind kind) {
    if (!isWanted(name)) return;
    Stack stack = empty();
    const Grid grid{{side_, side_}, 1, 1};
    stack.layers = {fileLayer("u16", side_), {.content = Paint{.image = blankPaint(grid, {}, 0)}}};
    ResidentTerrain terrain = open(stack, Purpose::editing);
    Stroke stroke(stack.layers[1].paint()->image, grid, {}, {kind, 200},
                  [&](Rect cells) { return terrain.composite().heightsIn(cells, 1); });
    fmt::print("{:<52} {:9.3f} ms\n", name, timeEdit(terrain, stack, [&](int round) {
                 stroke.moveTo({0.2 * side_ + 20.01 * round, 0.5 * side_});
                 std::get<Paint>(stack.layers[1].content).image = stroke.image();
               }));
  }

  /// The operator by itself, from one map to another. Its floor is to read and write each cell once.
  void timeOperator(const std::string& name, const AnyOperator& any) {
    if (!isWanted(name)) return;
    Stack stack = empty();
    stack.layers.push_back({.content = Noise{}});
    const Rect whole = Rect::of({side_, side_});
    MapPool pool(backend_);
    const Map ground = pool.take(whole);
    const Map result = pool.take(whole);
    ResidentTerrain terrain = open(stack, Purpose::picture);
    terrain.composite().buildHeights(whole, 1, ground.field);
    const double time = medianMilliseconds(backend_, [&](int /*round*/) {
      runOperator(any, {terrain.grid(), nullptr, ground.view(), result.target()}, pool);
    });
    fmt::print("{:<52} {:9.3f} ms, {:.2f} passes\n", name, time,
               time * bandwidth_ / (8e3 * static_cast<double>(vertices_.size())));
  }

  /// From a stack of a file, a filter and a layer above to its vertices, after an edit of each.
  void timeFilterEdits(const AnyFilter& filter) {
    const std::string name = fmt::format("edit: {}", nameOf(filter));
    if (!isWanted(name)) return;
    Stack stack = empty();
    stack.layers = {fileLayer("u16", side_), {.content = filter, .blend = Blend::replace}, fileLayer("u16", side_)};
    ResidentTerrain terrain = open(stack, Purpose::editing);
    for (const int index : {2, 0}) {
      fmt::print("{:<52} {:9.3f} ms\n", name + (index == 0 ? ", beneath it" : ", above it"),
                 timeEdit(terrain, stack, [&](int round) { stack.layers[index].scale = 0.5 + 0.01 * round; }));
    }
  }

  LayerSettings fileLayer(const std::string& type, int side) {
    return {.content = fileOf(type, side), .hints = {.rawSize = Size{side, side}, .byteOrder = std::endian::little}};
  }

  LayerSettings stampOver(const std::string& type, int side, double rotate) {
    LayerSettings layer = fileLayer(type, side);
    layer.place = {side_ / 2.0, side_ / 2.0, side_ * 1.42, std::nullopt, rotate};
    return layer;
  }

 private:
  bool isWanted(const std::string& name) const { return name.contains(wanted_); }
  Stack empty() const { return {.grid = {Size{side_, side_}, Extent{side_ - 1.0}}}; }

  /// Each is another link to one file of noise, and so is resident by itself.
  RasterSource fileOf(const std::string& type, int side) {
    const std::map<std::string, std::pair<SampleType, std::string>> kinds{
        {"u8", {SampleType::u8, ".raw"}}, {"u16", {SampleType::u16, ".r16"}}, {"f32", {SampleType::f32, ".r32"}}};
    const auto& [sampleType, extension] = kinds.at(type);
    const fs::path file = scratch_ / fmt::format("{}{}", side, extension);
    if (!exists(file)) {
      withSampleType(sampleType, [&]<class Sample>(Sample) {
        std::vector<Sample> samples(Size{side, side}.cells());
        std::ranges::generate(
            samples, [random = std::minstd_rand()]() mutable { return static_cast<Sample>(random() % 65536); });
        writeRaw(file, samples);
      });
    }
    const fs::path link = scratch_ / fmt::format("link{}{}", ++links_, extension);
    create_hard_link(file, link);
    return {link};
  }

  ResidentTerrain open(const Stack& stack, Purpose purpose) const {
    Progress progress;
    return {stack, {backend_.device()}, purpose, progress};
  }

  void build(ResidentTerrain& terrain, Rect rect) const {
    terrain.composite().buildVertices(rect, Field<float6>::over(Rect::of({side_, side_}), vertices_.data()));
  }

  double timeWhole(ResidentTerrain& terrain) const {
    return medianMilliseconds(backend_, [&](int /*round*/) { build(terrain, Rect::of({side_, side_})); });
  }

  /// From the changed stack to finished vertices, on the host's clock.
  double timeEdit(ResidentTerrain& terrain, const Stack& stack, const std::function<void(int round)>& edit) const {
    return medianMilliseconds(backend_, [&](int round) {
      edit(round);
      terrain.update(stack);
      Progress progress;
      if (terrain.wantsLoading()) terrain.adopt(terrain.loading()(progress));
      for (const Rect rect : terrain.composite().takeChanges()) build(terrain, rect);
    });
  }

  Backend& backend_;
  int side_;
  std::string wanted_;
  Buffer<float6> vertices_;
  double bandwidth_;
  Scratch scratch_;
  int links_ = 0;
};

void timeAll(LayerBench& bench, int side) {
  for (const int count : {4, 16, 64}) {
    bench.timeMixed(count, "u16", "u8");
    bench.timeMixed(count, "u16", "u16");
    bench.timeMixed(count, "f32", "u8");
  }
  for (const auto& named : noiseNames) {
    bench.timeKind(fmt::format("noise: {}, 6 octaves", named.name),
                   [&] { return LayerSettings{.content = Noise{named.value}}; });
  }
  bench.timeKind("noise: fbm, 6 octaves, warped", [] { return LayerSettings{.content = Noise{.warp = 100}}; });
  bench.timeKind("resampled: u16, enlarged fourfold", [&] { return bench.fileLayer("u16", side / 4); });
  bench.timeKind("resampled: u16, placed and enlarged", [&] { return bench.stampOver("u16", side / 4, 30); });
  bench.timeKind("resampled: f32, placed and enlarged", [&] { return bench.stampOver("f32", side / 4, 30); });
  bench.timeKind("resampled: u16, placed and shrunk", [&] { return bench.stampOver("u16", 2 * side, 30); });
  bench.timeTopEdit(4);
  bench.timeTopEdit(64);
  bench.timeStamps(500);
  bench.timeMaterials(false);
  bench.timeMaterials(true);
  bench.timeBrush("brush: a dab of raise, 200 cells wide", BrushKind::raise);
  bench.timeBrush("brush: a dab of smooth, 200 cells wide", BrushKind::smooth);
  for (const double radius : {1.0, 2.0, 3.0, 5.0, 8.0, 16.0, 64.0, 512.0, 4000.0})
    bench.timeOperator(fmt::format("operator: blur, {} cells", radius), Blur{radius});
  for (const AnyFilter& filter : std::vector<AnyFilter>{Despike{}, Warp{}, Deband{1}})
    bench.timeOperator(fmt::format("operator: {}", nameOf(filter)), filter);
  bench.timeOperator("operator: aspect", Aspect{});
  bench.timeOperator("operator: occlusion, 64 cells", Occlusion{64});
  bench.timeFilterEdits(Blur{8});
  bench.timeFilterEdits(Terrace{});
}

}  // namespace
}  // namespace heightstack::test

int main(int argc, char** argv) {
  using namespace heightstack;
  try {
    if (argc < 3) throw std::invalid_argument("usage: layer_speed cpu|cuda SIDE [PART_OF_A_NAME]");
    const int side = std::stoi(argv[2]);
    test::LayerBench bench(argv[1] == nameOf(Device::cuda) ? cudaBackend() : cpuBackend(), side,
                           argc > 3 ? argv[3] : "");
    test::timeAll(bench, side);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "layer_speed: %s\n", failure.what());
    return 1;
  }
}
