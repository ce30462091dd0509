// Reads and writes TIFF and GeoTIFF.
#pragma once

#include "app/io/formats.hpp"
#include "app/raster/stored_samples.hpp"

namespace heightstack {

bool isTiff(std::string_view head);
ReaderPointer openTiff(Source source);

/// Opens the first band of a TIFF with the given header and storage. Returns null unless the file has that size and
/// type.
ReaderPointer openTiffAs(const std::filesystem::path& path, RasterHeader header, const Storage& storage);

/// Writes float32 metres, with NaN as nodata.
WriterPointer openTiffWriter(OutputFile& file, const OutputHeader& header);

/// The tiles of a raster that are stored. The others take no space, and read as zeros.
struct SparseTiles {
  int side = 0;
  std::vector<Cell> written;
  std::function<void(Cell tile, const Rows& samples)> fill;  ///< Any thread may call it.
  std::string description;
};

/// Writes a deflated GeoTIFF with no nodata value.
void writeTiledTiff(OutputFile& file, OutputHeader header, const SparseTiles& tiles);
/// Returns the description that SparseTiles gave a file, or nothing. Throws FileError.
std::string descriptionOfTiff(const std::filesystem::path& path);

}  // namespace heightstack
