#include "assets/make_sample/erosion.hpp"

#include <cmath>
#include <functional>
#include <numbers>
#include <queue>
#include <ranges>
#include <utility>

#include "assets/make_sample/noise.hpp"

namespace heightstack::sample {
namespace {

constexpr float concavity = 0.5f;  // This exponent sets how fast rivers flatten as their catchments grow.

/// `around` counts through the 3 x 3 block about the cell.
int neighbourOf(int cell, int around, int side) { return cell + (around / 3 - 1) * side + around % 3 - 1; }

struct Flow {
  int cell = 0;
  int receiver = 0;
  float run = 1;  ///< The distance from the cell to its receiver, in cells.
};

/// Each cell has its own fixed bias for each way down. Always taking the steepest would line rivers up with the grid,
/// and sharing the water among neighbours would wear bowls instead of valleys.
Flow flowFrom(const Surface& ground, int cell) {
  Flow best{cell, cell};
  float bestPull = 0;
  for (int around = 0; around < 9; ++around) {
    const int next = neighbourOf(cell, around, ground.side);
    const float run = around % 2 == 0 ? std::numbers::sqrt2_v<float> : 1;
    const float bias = 1 + 0.8f * (scrambled(cell * 9 + around) % 1024) / 1024;
    const float pull = bias * (ground[cell] - ground[next]) / run;
    if (pull > bestPull) {
      best = {cell, next, run};
      bestPull = pull;
    }
  }
  return best;
}

/// Floods inwards from the edges and fills each pit, so that all water gets out. Lists inner cells, lowest first.
std::vector<Flow> drain(Surface& ground) {
  using Shore = std::pair<float, int>;
  std::priority_queue<Shore, std::vector<Shore>, std::greater<>> shore;
  std::vector<bool> reached(ground.cells());
  const auto onEdge = [side = ground.side](int cell) {
    return cell % side % (side - 1) == 0 || cell / side % (side - 1) == 0;
  };
  for (const int cell : std::views::iota(0, ground.cells()) | std::views::filter(onEdge)) {
    reached[cell] = true;
    shore.emplace(ground[cell], cell);
  }
  std::vector<Flow> flows;
  while (!shore.empty()) {
    const auto [height, cell] = shore.top();
    shore.pop();
    for (int around = 0; around < 9; ++around) {
      const int next = neighbourOf(cell, around, ground.side);
      if (next < 0 || next >= ground.cells() || reached[next]) continue;
      reached[next] = true;
      ground[next] = std::max(ground[next], height + 0.01f);
      shore.emplace(ground[next], next);
    }
    // The flow is chosen only now, when no neighbour is an unfilled pit.
    if (!onEdge(cell)) flows.push_back(flowFrom(ground, cell));
  }
  return flows;
}

Surface gather(const Surface& ground, const std::vector<Flow>& flows) {
  Surface areas = ground.withValues([&](Point) { return ground.cellSize() * ground.cellSize(); });
  for (const Flow& flow : std::views::reverse(flows)) areas[flow.receiver] += areas[flow.cell];
  return areas;
}

}  // namespace

Surface catchmentsOf(Surface ground) { return gather(ground, drain(ground)); }

void erode(Surface& ground, const Surface& steepness, int steps, float uplift) {
  for (int step = 0; step < steps; ++step) {
    const std::vector<Flow> flows = drain(ground);
    const Surface areas = gather(ground, flows);
    // Lowest first, each cell is solved against the new height below it, which is stable for any size of step.
    for (const Flow& flow : flows) {
      const float riverSlope = steepness[flow.cell] * std::pow(areas[flow.cell] / 1e6f, -concavity);
      const float steepestSlope = 0.3f + 1.05f * steepness[flow.cell];  // Steeper hillsides slide.
      const float balancedSlope = riverSlope * steepestSlope / std::hypot(riverSlope, steepestSlope);
      const float rise = uplift * steepness[flow.cell];
      const float cut = rise / (balancedSlope * flow.run * ground.cellSize());
      ground[flow.cell] = (ground[flow.cell] + rise + cut * ground[flow.receiver]) / (1 + cut);
    }
  }
}

}  // namespace heightstack::sample
