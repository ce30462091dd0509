#include "app/io/formats/gdal_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/netcdf_length.hpp"
#include "app/io/formats/tiff.hpp"
#include "app/raster/mosaic.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// Opens a VRT that is a plain mosaic of TIFFs with our own decoder, which is twice as fast as GDAL's. Returns null for
/// any other raster.
ReaderPointer openAsMosaic(const GisRaster& raster, RasterHeader header) {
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

/// Returns nothing for a source that cannot be opened here, such as one in an archive. Reading the VRT reports any
/// fault.
std::optional<HeightUnit> unitOfSource(const std::filesystem::path& path, int nesting) {
  try {
    InputFile file(path);
    const InputFormat& format = inputFormatOf(file);
    RasterHeader header = format.open({.file = std::move(file), .nesting = nesting})->header();
    assumeUnitOfProjection(header);
    header.unit.isKnown = header.unit.isKnown || header.place().crs.known();
    return header.unit;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

/// gdalbuildvrt and gdalwarp leave the unit of their sources out of a VRT.
void inheritUnit(RasterHeader& header, const std::vector<std::filesystem::path>& files, const Source& vrt) {
  constexpr int deepestNesting = 4;
  if (header.unit.isKnown || vrt.nesting >= deepestNesting) return;
  std::vector<std::optional<HeightUnit>> units(files.size());
  forEachInOrder(files.size(), [&](std::size_t i) { units[i] = unitOfSource(files[i], vrt.nesting + 1); });
  std::erase_if(units, [](const auto& unit) { return !unit; });
  if (units.empty()) return;
  const HeightUnit first = units[0].value_or(HeightUnit{});
  for (const std::optional<HeightUnit>& other : units) {
    if (std::abs(other.value_or(first).toHeight() / first.toHeight() - 1) < 1e-5) continue;
    vrt.file.fail("its sources hold their heights in different units; name their folder in place of it");
  }
  header.unit = {.name = first.name,
                 .metres = first.metres,
                 .isDepth = first.isDepth || header.unit.isDepth,
                 .isKnown = first.isKnown};
  if (header.unit.toHeight() != 1) header.kind = RasterKind::measured;
}

/// A PDS product is opened by its label, which may be a file of its own.
std::filesystem::path labelOrSelf(const std::filesystem::path& path) {
  if (!hasExtensionAmong(path, ".img") || hasHeaderBeside(path)) return path;
  for (const char* extension : {".LBL", ".lbl", ".xml", ".XML"}) {
    std::filesystem::path label = std::filesystem::path(path).replace_extension(extension);
    if (isThere(label) && gdalIdentifies(label)) return label;
  }
  return path;
}

}  // namespace

bool gdalIdentifies(const std::filesystem::path& path) {
  try {
    return gis().identifies(path);
  } catch (const GisUnavailable&) {
    return false;
  }
}

bool hasHeaderBeside(const std::filesystem::path& path) {
  const auto has = [&](const char* other) { return isThere(std::filesystem::path(path).replace_extension(other)); };
  return has(".hdr") || has(".HDR") || isThere(path.string() + ".hdr");
}

ReaderPointer openWithGdal(Source source) {
  const std::string action = "read " + std::string(inputFormatOf(source.file).name);
  const Gis& gdal = gisFor(source.file.path(), action);
  const std::filesystem::path path = labelOrSelf(source.file.path());
  if (hasExtensionAmong(path, ".bil .bip .bsq .flt .img") && !hasHeaderBeside(path) && !gdal.identifies(path))
    source.file.fail("the .hdr or .lbl file that states its size is missing; put it beside this one");
  checkNetCdfLength(source.file);
  GisRaster raster = gdal.open({path, source.hints.member, source.hints.variable, source.hints.band});
  RasterHeader header = raster.reader->header();
  inheritUnit(header, raster.unitSources, source);
  if (ReaderPointer mosaic = openAsMosaic(raster, header)) return mosaic;
  return relabelled(std::move(raster.reader), std::move(header));
}

}  // namespace heightstack
