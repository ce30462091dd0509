// Times routing, erosion and talus: water_speed cpu|cuda ROUTING_SIDE EROSION_SIDE...
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "app/terrain/resident_terrain.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/whole_ground.hpp"

namespace heightstack::test {
namespace {

Stack mountains(int side) {
  return {.layers = {{.content = Noise{.wavelength = 2500, .octaves = 12}, .range = Range{0, 1000}}},
          .grid = {Size{side, side}, Extent{8000}}};
}

/// The times are from a map in the back end's memory to others there.
void timeRouting(Backend& backend, std::string_view name, const WholeGround& ground) {
  MapPool pool(backend);
  Progress progress;
  const ComputeContext context{&pool, &progress};
  const Catchment catchment = Catchment::of(ground, {}, context);
  const auto timeOf = [&](const WaterRequest& request) {
    return medianMilliseconds(backend, [&](int /*round*/) { routeWater(catchment, request, context); });
  };
  const double filling = timeOf({0});
  fmt::print("| {} | {:.1f} | {:.1f} |\n", name, filling, timeOf({0, true}));
}

/// The time is from an edit beneath the filter to the vertices of the whole grid.
double timeFilter(Backend& backend, int side, const AnyFilter& filter) {
  Stack stack = mountains(side);
  stack.layers.push_back({.content = filter, .blend = Blend::replace});
  Progress progress;
  ResidentTerrain terrain(stack, {backend.device()}, Purpose::editing, progress);
  const Rect whole = Rect::of(terrain.grid().size);
  const Buffer<float6> vertices(backend, whole.size().cells());
  return medianMilliseconds(backend, [&](int round) {
    stack.layers[0].offset = round;
    terrain.update(stack);
    terrain.composite().buildVertices(whole, Field<float6>::over(whole, vertices.data()));
  });
}

void timeAll(Backend& backend, int side, std::span<char*> erosionSides) {
  fmt::print("{}\n\n| ground, {} x {} | fill, ms | fill, route and accumulate, ms |\n| --- | --- | --- |\n",
             backend.description(), side, side);
  Progress progress;
  ResidentTerrain terrain(mountains(side), {backend.device()}, Purpose::picture, progress);
  const SpillableRaster heights(Rect::of(terrain.grid().size), SampleType::f32, nullptr);
  terrain.buildHeights(heights.bufferFor(heights.cells()));
  timeRouting(backend, "fractal mountains", {heights, terrain.grid()});
  for (const auto& [name, heightAt] : hardGrounds({side, side}))
    timeRouting(backend, name, groundOf(terrain.grid(), heightAt));

  fmt::print("\n| side | erode, ms | talus, ms | fill-pits, ms |\n| --- | --- | --- | --- |\n");
  for (const char* text : erosionSides) {
    fmt::print("| {} |", text);
    for (const AnyFilter& filter : {AnyFilter(Erode{}), AnyFilter(Talus{}), AnyFilter(FillPits{})})
      fmt::print(" {:.1f} |", timeFilter(backend, std::stoi(text), filter));
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace heightstack::test

int main(int argc, char** argv) {
  using namespace heightstack;
  try {
    if (argc < 3) throw std::invalid_argument("usage: water_speed cpu|cuda ROUTING_SIDE EROSION_SIDE...");
    test::timeAll(std::string_view(argv[1]) == "cuda" ? cudaBackend() : cpuBackend(), std::stoi(argv[2]),
                  std::span(argv, argc).subspan(3));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "water_speed: %s\n", failure.what());
    return 1;
  }
}
