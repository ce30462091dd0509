// Paint as a tiled GeoTIFF. docs/drawing.md describes the format.
#pragma once

#include "app/paint/paint_image.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

/// Reads paint, or any GeoTIFF of floats. Throws FileError.
std::shared_ptr<const PaintImage> readPaint(const std::filesystem::path& path);
void writePaint(const PaintImage& image, bool holdsHeights, OutputFile& file);
/// Returns whether writePaint wrote a file.
bool isOwnPaint(const std::filesystem::path& path);

}  // namespace heightstack
