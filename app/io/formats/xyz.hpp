// Grids that are listed as text, with the x, y and z of one point on each line. The points may come in any order.
// GDAL's driver needs them sorted and unrounded, and can turn missing points into zeros.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

/// Returns whether the first lines of a file, after any header, are rows of three or a few more numbers.
bool looksLikeXyz(std::string_view head);

/// Throws FileError, which is NotAHeightmap if the text is no list of points on a regular grid.
ReaderPointer openXyz(Source source);
/// Like openXyz, for text in an archive. `open` is called for each pass over the text, and errors name `path`.
ReaderPointer openXyzText(const std::filesystem::path& path, std::function<ByteStream()> open);

}  // namespace heightstack
