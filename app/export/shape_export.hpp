#pragma once

#include "app/export/built_heights.hpp"
#include "app/export/output_plan.hpp"

namespace heightstack {

/// Writes the lines and outlines of all shapes in use as GeoJSON, at the heights of the finished ground. Of several
/// shares, the first writes it.
void writeShapes(const OutputSettings& output, Share share, BuiltHeights& heights, ExportReport& report,
                 Progress& progress);

}  // namespace heightstack
