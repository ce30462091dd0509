#pragma once

#include "app/export/built_heights.hpp"
#include "app/export/output_plan.hpp"

namespace heightstack {

/// Writes an output's mesh, or a share of its tiles. It reads the grid from the report, and fills in the rest.
void writeMeshes(const OutputSettings& output, Share share, BuiltHeights& heights, ExportReport& report,
                 Progress& progress);

}  // namespace heightstack
