// Times brushes, roads and materials, from the mouse's step to what GL holds: drawing_speed cpu|cuda SIDE BRUSH_CELLS
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include <thread>

#include "app/paint/stroke.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/layer_view.hpp"
#include "app/stack/material_sets.hpp"
#include "app/stack/names.hpp"
#include "app/ui/live_terrain.hpp"

namespace heightstack {
namespace {

class DrawingBench {
 public:
  DrawingBench(Device device, int side, bool isEroded)
      : side_(side), stack_(stackFor(side, isEroded)), live_(opened(stack_, device), [] {}), isEroded_(isEroded) {}

  void timeBrush(const char* name, BrushKind kind, double cells) {
    const Grid& grid = live_.terrain().grid();
    const std::size_t layer = addLayer({.content = Paint{.image = blankPaint(grid, {}, 0)}});
    Stroke stroke(stack_.layers[layer].paint()->image, grid, {}, {kind, cells},
                  [&](Rect area) { return live_.groundBeneath(layer, area); });
    // Dabs are a tenth of the brush apart, so each step makes one.
    timeDrag(fmt::format("a dab of {}, {} cells wide", name, cells), [&](int step) {
      stroke.moveTo({0.2 * side_ + 0.1001 * cells * step, 0.5 * side_});
      std::get<Paint>(stack_.layers[layer].content).image = stroke.image();
    });
  }

  void timeRoad() {
    Shape road;
    for (int i = 0; i < 8; ++i) road.points.push_back({Point{0.1 + 0.11 * i, 0.45 + 0.1 * (i % 2)} * side_});
    const std::size_t layer = addLayer({.content = road, .blend = Blend::replace});
    timeDrag("a step of a point of a road across the grid",
             [&](int /*step*/) { std::get<Shape>(stack_.layers[layer].content).points[3].at.y += 7; });
  }

  void timeMaterials() {
    const std::size_t count = stack_.layers.size();
    const Landscape landscape{{0, side_ / 16.0}, side_ - 1.0, side_ / 64.0};
    for (LayerSettings& material : materialsOf(MaterialSet::temperate, landscape, stack_.layers))
      addLayer(std::move(material));
    timeDrag(fmt::format("a step of a slider of {} materials", stack_.layers.size() - count),
             [&](int step) { stack_.layers.back().opacity = 1 - 0.01 * (step + 1); });
    stack_.layers.resize(count);
  }

 private:
  static Stack stackFor(int side, bool isEroded) {
    Stack stack{.layers = {{.content = Noise{.wavelength = side / 2.0}, .range = Range{0, side / 16.0}}},
                .grid = {Size{side, side}, Extent{side - 1.0}}};
    if (isEroded) stack.layers.push_back({.content = AnyFilter(Erode{}), .blend = Blend::replace});
    return stack;
  }

  static ResidentTerrain opened(const Stack& stack, Device device) {
    Progress progress;
    return {stack, {device}, Purpose::editing, progress};
  }

  /// Waits as the window does between taking up a tool and using it.
  std::size_t addLayer(LayerSettings layer) {
    stack_.layers.push_back(std::move(layer));
    for (int quiet = 0; quiet < 3; quiet = live_.isBusy() ? 0 : quiet + 1) {
      live_.advance(stack_, false);
      live_.prepareFor(stack_.layers.size() - 1);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return stack_.layers.size() - 1;
  }

  /// Times the steps, and takes the top layer away.
  void timeDrag(const std::string& name, const std::function<void(int step)>& edit) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> times(21);
    int previews = 0;
    for (int step = 0; step < std::ssize(times); ++step) {
      const Clock::time_point start = Clock::now();
      edit(step);
      live_.advance(stack_, true);
      if (!live_.terrain().usedMaterials().empty()) {
        view_.setMaterials(materialKeysOf(live_.terrain()));
        view_.follow(live_.composite(), keysOf(live_.terrain()), *live_.vertices(), {});
      }
      glFinish();
      times[step] = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
      previews += live_.vertices() != &live_.exactVertices() ? 1 : 0;
    }
    std::ranges::sort(times);
    fmt::print("{:<62} median {:7.2f} ms, worst {:7.2f}, {} previews\n", name + (isEroded_ ? ", over erosion" : ""),
               times[times.size() / 2], times.back(), previews);
    stack_.layers.pop_back();
  }

  int side_;
  Stack stack_;
  LiveTerrain live_;
  LayerView view_;
  bool isEroded_;
};

}  // namespace
}  // namespace heightstack

int main(int count, char** arguments) try {
  using namespace heightstack;
  if (count != 4) throw UsageError("usage: drawing_speed cpu|cuda SIDE BRUSH_CELLS");
  const HeadlessContext context;
  const Device device = arguments[1] == nameOf(Device::cuda) ? Device::cuda : Device::cpu;
  for (const bool isEroded : {false, true}) {
    if (isEroded && device == Device::cpu) break;
    DrawingBench bench(device, std::stoi(arguments[2]), isEroded);
    for (const auto& [name, kind] : {std::pair("raise", BrushKind::raise),
                                     {"smooth", BrushKind::smooth},
                                     {"flatten", BrushKind::flatten},
                                     {"roughen", BrushKind::noise}})
      bench.timeBrush(name, kind, std::stod(arguments[3]));
    bench.timeRoad();
    if (device == Device::cuda) bench.timeMaterials();
  }
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "drawing_speed: %s\n", failure.what());
  return 1;
}
