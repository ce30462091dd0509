// The steps of erosion, each of which makes a cell from those around it. Their kernels are in the .inl files here.
#pragma once

#include <cstdint>

#include "app/operators/water/descent.hpp"

namespace heightstack {

/// Resamples one axis between two levels, whose first and last samples coincide. Shrinking takes a tent's mean of what
/// is not void, and enlarging is a cubic.
struct Resample {
  MapView source;
  MapTarget target;
  float step;    ///< The source's cells from one of the target's to the next.
  float offset;  ///< Where the target's first cell lies among them.
  bool isAlongRows;
};

/// Rock, with any loose sediment on it.
template <class Part>
struct Soil {
  Part surface;
  Part bedrock;  ///< The lowest that the surface has been.
};

/// What stays the same over one level of an erosion. Rates are for one step, and slopes are rises over runs.
struct ErosionLaw {
  Nearness nearness;
  float cell;               ///< The metres that turn a slope into a change of height.
  float perColumn, perRow;  ///< A column and a row, in the level's nominal cells, which noise is counted in.
  std::uint32_t seed;
  float seaLevel;
  float lowestLand;    ///< Rivers that leave at an edge cut no lower than this.
  float usualSlope;    ///< The terrain's own mean slope, by which others count as steep or gentle.
  float restingSlope;  ///< The slope above which soft rock slides.
  float incision, sliding, hillCreep, plainCreep;
  float grading;  ///< The slope that a unit of water needs to carry a unit of load.
  float meander;  ///< The cells by which the level before is bent.
  float hardness, weathering;
  float bedsPerMetre, bedsPerCell;  ///< How fast hard and soft beds alternate, upward and along their dip.
  std::uint32_t bedSeed;
};

/// Starts a level from the one before, whose maps have been enlarged to it.
struct RefineSoil {
  static constexpr int halo = 4;

  ErosionLaw law;
  MapView ground;
  MapView coarseGround;
  Soil<MapView> coarse;
  Soil<MapTarget> fine;
};

/// Running water, in cells that drain through, and the sediment that it carries, in slopes that it has cut.
template <class Part>
struct Runoff {
  Part water;
  Part load;
};

struct StartRunoff {
  ErosionLaw law;
  MapView flow;
  float cellsPerArea;
  Runoff<MapTarget> runoff;
  MapTarget softness;
};

/// Divides the runoff of each cell by the sum of the weights of its lower neighbours.
struct ShareRunoff {
  ErosionLaw law;
  MapView surface;
  Runoff<MapView> runoff;
  Runoff<MapTarget> shares;
};

/// Moves the runoff by one cell, and lets it cut and lay down.
struct MoveRunoff {
  ErosionLaw law;
  MapView ground;
  MapView softness;
  Soil<MapView> before;
  Runoff<MapView> shares;
  Soil<MapTarget> after;
  Runoff<MapTarget> runoff;
};

/// Applies a share of an erosion to the ground.
struct FinishSoil {
  MapView ground;
  Soil<MapView> soil;
  float share;
  MapTarget heights;
  MapTarget refill;
};

/// The volume that has slid into each cell across a metre of its east side, and of its south side.
template <class Part>
struct Slid {
  Part east;
  Part south;
};

/// Starts a level of a talus from the enlarged one before. Nothing slides across an edge or into a void.
struct StartScree {
  MapView ground;
  Slid<MapView> coarse;
  Slid<MapTarget> slid;
};

/// One step of an accelerated gradient descent. More slides where the slope is too steep, and less where it is not.
struct SlideScree {
  MapView ground;
  Slid<MapView> ahead;  ///< What has slid, carried on by its momentum.
  Slid<MapView> before;
  Slid<MapTarget> after;
  Slid<MapTarget> nextAhead;
  Nearness nearness;
  float steepest;
  float momentum;
};

struct FinishScree {
  MapView ground;
  Slid<MapView> slid;
  MapTarget heights;
  Nearness nearness;
};

}  // namespace heightstack
