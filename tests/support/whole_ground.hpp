// Grounds for operators over the whole grid, and slow references for where their water goes.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "app/operators/stored_map.hpp"

namespace heightstack::test {

using Formula = std::function<double(int column, int row)>;

WholeGround groundOf(const Grid& grid, const Formula& heightAt);
/// Returns a raster's floats, north row first.
std::vector<float> valuesOf(const SpillableRaster& raster);

struct HardGround {
  std::string_view name;
  Formula heightAt;
};
/// Returns the kinds of ground that are hardest on routing, for a grid of this size.
std::vector<HardGround> hardGrounds(Size size);

/// Returns whether water leaves at a cell that is not a void.
bool isOutlet(const std::vector<float>& heights, Size size, int cell, std::optional<double> seaLevel = {});
/// Fills pits by flooding inward from the outlets, lowest cell first.
std::vector<float> priorityFlood(std::vector<float> heights, Size size, std::optional<double> seaLevel = {});

}  // namespace heightstack::test
