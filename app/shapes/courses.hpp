// Lines as stations at short steps, which know where they meet.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "app/shapes/figures.hpp"

namespace heightstack {

inline constexpr double unknownHeight = std::numeric_limits<double>::quiet_NaN();

struct Station {
  Point at;
  double distance = 0;  ///< The metres from its line's start.
  double pin = unknownHeight;
  double bed = unknownHeight;
  float ground = voidHeight;
  std::array<float, 2> sides{voidHeight, voidHeight};  ///< The ground at the edges of the bed.
  float crossSlope = 0;
  int node = -1;             ///< Stations that meet share a node, and a pinned one has one too.
  bool isJunction = false;   ///< Whether ways of its own layer branch or cross here.
  bool joinsGround = false;  ///< Whether it meets a road of a layer beneath, whose bed is the ground.
  bool isTooSteep = false;   ///< Whether pins make the step to this station steeper than its limit.
};

struct Course {
  std::vector<Station> stations;
  Box bounds;
};

struct Network {
  std::vector<Course> courses;
  int nodes = 0;
  Box ground;  ///< The ground on and around the grid. Outside it a line keeps only its own points.
};

/// Returns a line's stations, no more than `step` apart on some ground.
Course courseOf(const ShapePoints& line, double step, const Box& ground);

/// Finds where the lines cross, and where one ends on another's bed. Those that miss the grid are left out. `beneath`
/// are the roads of lower layers.
Network networkOf(const std::vector<ShapePoints>& lines, double width, const Grid& grid,
                  std::span<const Course* const> beneath);

}  // namespace heightstack
