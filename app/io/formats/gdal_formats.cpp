#include "app/io/formats/gdal_formats.hpp"

#include <algorithm>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/netcdf_length.hpp"
#include "app/io/formats/tiff.hpp"
#include "app/raster/mosaic.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// A VRT that is a plain mosaic of TIFF files is decoded here, twice as fast as through GDAL. Null for anything else.
ReaderPointer openAsMosaic(const GisRaster& raster) {
  RasterHeader header = raster.reader->header();
  if (raster.pieces.empty() || raster.hasMask || header.kind != RasterKind::measured) return nullptr;
  std::vector<MosaicPiece> pieces;
  std::vector<Rect> places;
  std::size_t workingBytes = 0;
  for (const GisPiece& piece : raster.pieces) {
    RasterHeader part = header;
    part.size = piece.place.size();
    const ReaderPointer tried = openTiffAs(piece.file, part, raster.storage);
    if (!tried) return nullptr;
    workingBytes = std::max(workingBytes, workingBytesOf(tried->header()));
    places.push_back(piece.place);
    pieces.push_back({piece.place, [file = piece.file, part, storage = raster.storage] {
                        ReaderPointer reader = openTiffAs(file, part, storage);
                        if (!reader) throw FileError(file, "it changed while it was being read");
                        return reader;
                      }});
  }
  std::ranges::reverse(pieces);
  describeAsMosaic(header, places, workingBytes);
  return mosaicOf(std::move(header), std::move(pieces));
}

}  // namespace

ReaderPointer openWithGdal(Source source) {
  const std::filesystem::path path = source.file.path();
  const std::string extension = extensionOf(path);
  const auto has = [&](const char* other) { return exists(std::filesystem::path(path).replace_extension(other)); };
  const bool isBare =
      extension == ".bil" || extension == ".flt" || (extension == ".img" && !isErdas(source.file.head(16)));
  if (isBare && !has(".hdr") && !has(".HDR") && !std::filesystem::exists(path.string() + ".hdr")) {
    source.file.fail("it is damaged, or the .hdr file that states its size is missing");
  }
  checkNetCdfLength(source.file);
  GisRaster raster = gisFor(path, "read " + std::string(inputFormatOf(source.file).name))
                         .open(path, source.hints.variable, source.hints.band);
  if (ReaderPointer mosaic = openAsMosaic(raster)) return mosaic;
  return std::move(raster.reader);
}

}  // namespace heightstack
