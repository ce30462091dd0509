#pragma once

#include "app/export/built_heights.hpp"
#include "app/export/output_plan.hpp"

namespace heightstack {

/// Writes an output's heightmap or maps, or a share of their tiles. It reads the grid from the report, and fills in the
/// rest.
void writeRasters(const OutputSettings& output, Share share, BuiltHeights& heights, ExportReport& report,
                  Progress& progress);

}  // namespace heightstack
