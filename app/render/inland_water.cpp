#include "app/render/inland_water.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "app/operators/water/water.hpp"

namespace heightstack {
namespace {

/// Calls `visit` with the index of each of the 3 x 3 cells around one that lie on the grid.
template <class Visitor>
void forEachAround(int index, Size size, const Visitor& visit) {
  const int column = index % size.width;
  const int row = index / size.width;
  const Rect around = Rect{column, row, column + 1, row + 1}.grown(1).within(Rect::of(size));
  for (int y = around.top; y < around.bottom; ++y) {
    for (int x = around.left; x < around.right; ++x) visit(y * size.width + x);
  }
}

std::vector<float> valuesOf(const SpillableRaster& raster) {
  const Size size = raster.cells().size();
  std::vector<float> values(size.cells());
  raster.read(raster.cells(),
              {std::as_writable_bytes(std::span(values)).data(), size, SampleType::f32, size.width * sizeof(float)});
  return values;
}

std::vector<float> lakeLevelsOf(std::span<const float> ground, std::span<const float> filled, Size size,
                                float leastDepth) {
  const std::size_t leastCells = std::max<std::size_t>(size.cells() / 20'000, 4);
  std::vector<float> levels(ground.size(), -HeightRange::infinity);
  std::vector<bool> isSeen(ground.size());
  std::vector<int> pit;
  const auto include = [&](int cell) {
    if (!(filled[cell] > ground[cell]) || isSeen[cell]) return;
    isSeen[cell] = true;
    pit.push_back(cell);
  };
  for (int first = 0; first < std::ssize(ground); ++first) {
    pit.clear();
    include(first);
    float depths = 0;
    // The pit grows while it is gone through.
    for (std::size_t done = 0; done < pit.size();) {
      const int cell = pit[done++];
      depths += filled[cell] - ground[cell];
      forEachAround(cell, size, include);
    }
    if (pit.size() < leastCells || depths < leastDepth * static_cast<float>(pit.size())) continue;
    for (const int cell : pit) levels[cell] = filled[cell];
  }
  return levels;
}

std::vector<RiverNode> riversOf(std::span<const float> flow, std::span<const float> ground, Size size,
                                double leastCatchment, float seaLevel) {
  std::vector<int> cells;
  for (int cell = 0; cell < std::ssize(flow); ++cell) {
    if (flow[cell] >= leastCatchment) cells.push_back(cell);
  }
  std::vector<RiverNode> nodes;
  nodes.reserve(cells.size());
  for (const int cell : cells) {
    // Flow grows downstream, so the river goes on to the neighbour that has the least more. That holds in pits and on
    // flats too, where heights do not show the way.
    int next = cell;
    int neighbours = 0;
    forEachAround(cell, size, [&](int other) {
      neighbours += static_cast<int>(!std::isnan(ground[other]));
      if (flow[other] > flow[cell] && (next == cell || flow[other] < flow[next])) next = other;
    });
    const bool ends = next == cell || neighbours < 9 || ground[cell] <= seaLevel;
    nodes.push_back({glm::ivec2(cell % size.width, cell / size.width), flow[cell],
                     ends ? RiverNode::none : static_cast<int>(std::ranges::lower_bound(cells, next) - cells.begin())});
  }
  return nodes;
}

/// Rounds off the steps between cells. Sources and mouths stay, and a confluence follows its larger branch.
void smoothRivers(std::vector<RiverNode>& nodes) {
  constexpr int rounds = 5;
  std::vector<int> upstream(nodes.size(), RiverNode::none);
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (nodes[i].next == RiverNode::none) continue;
    int& largest = upstream[nodes[i].next];
    if (largest == RiverNode::none || nodes[i].flow > nodes[largest].flow) largest = i;
  }
  for (int round = 0; round < rounds; ++round) {
    const std::vector<RiverNode> old = nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (upstream[i] == RiverNode::none || old[i].next == RiverNode::none) continue;
      nodes[i].cell = 0.5f * old[i].cell + 0.25f * (old[upstream[i]].cell + old[old[i].next].cell);
    }
  }
}

}  // namespace

InlandWater InlandWater::of(const WholeGround& ground, double leastCatchment, std::optional<double> seaLevel,
                            Progress& progress) {
  /// A lake's mean depth is at least this share of the relief.
  constexpr float leastDepthShare = 0.003f;
  MapPool pool(cpuBackend());
  const ComputeContext context{&pool, &progress, nullptr};
  const Size size = ground.grid.size;
  const HeightRange range = ground.heights.read(Rect::of(size)).range();
  const std::vector<float> heights = valuesOf(ground.heights);
  const Catchment catchment = Catchment::of(ground, seaLevel, context);
  progress.expect(routingWork(size));
  const Water water = routeWater(catchment, {.deepestCut = 0, .wantsFlow = true}, context);

  InlandWater found{
      ground.grid, leastCatchment,
      riversOf(valuesOf(water.flow.onHost(context)), heights, size, leastCatchment, catchment.seaHeight()),
      lakeLevelsOf(heights, valuesOf(water.drained.onHost(context)), size, leastDepthShare * (range.high - range.low))};
  smoothRivers(found.rivers);
  return found;
}

}  // namespace heightstack
