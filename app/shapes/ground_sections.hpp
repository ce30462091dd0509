// The ground under and beside the stations of a course, and the banks that it calls for.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "app/shapes/courses.hpp"

namespace heightstack {

/// Returns the values of a map at some cells of the grid.
using CellReader = std::function<std::vector<float>(std::span<const Cell>)>;

Rect boundsOfCells(std::span<const Cell> cells);

/// Sets each station's ground, sides and cross slope. They stay unknown at voids, and off the network's ground.
void sampleSections(Network& network, double halfWidth, const Grid& grid, const CellReader& read);

/// Returns for each station a height such that straight lines between them lie on or below all ground under the bed.
std::vector<std::vector<double>> lowestUnderBeds(const Network& network, double halfWidth, const Grid& grid,
                                                 const CellReader& read);

/// Appends the segments of a course whose bed is set, which keep within `tolerance` metres of that bed. Banks take
/// `sideSlope` degrees where the ground lets them meet it, and are straight for `leastStraight` metres or more.
void addSegments(const Course& course, const Box& ground, double halfWidth, double sideSlope, double leastStraight,
                 std::vector<BedSegment>& segments, double tolerance = 0);

}  // namespace heightstack
