// The rivers and lakes of a terrain, as lines and levels to draw.
#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "app/operators/stored_map.hpp"

namespace heightstack {

struct RiverNode {
  static constexpr int none = -1;

  glm::vec2 cell{0};  ///< A column and a row, which may lie between cells.
  float flow = 0;     ///< The square metres that drain through the node.
  int next = none;    ///< The node downstream.
};

struct InlandWater {
  Grid grid;
  double leastCatchment = 0;
  std::vector<RiverNode> rivers;
  std::vector<float> lakeLevels;  ///< The height of the water at each cell, or minus infinity outside the lakes.

  /// Routes water over the ground on the CPU. A river starts where `leastCatchment` square metres drain. Pits too
  /// shallow or too small to be told from noise hold no lake. Throws OutOfMemory or Cancelled.
  static InlandWater of(const WholeGround& ground, double leastCatchment, std::optional<double> seaLevel,
                        Progress& progress);
};

}  // namespace heightstack
