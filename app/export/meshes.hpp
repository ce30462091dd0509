#pragma once

#include "app/export/output_plan.hpp"
#include "app/export/report.hpp"

namespace heightstack {

/// Writes an output's mesh, or its tiles. The report gives the grid and the range of heights, and gains the rest.
void writeMeshes(const OutputSettings& output, MeshFormat format, const Rows& heights, ExportReport& report,
                 Progress& progress);

}  // namespace heightstack
