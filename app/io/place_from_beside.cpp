#include "app/io/place_from_beside.hpp"

#include <algorithm>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/tokenizer.hpp"
#include "app/io/sidecar.hpp"
#include "app/raster/nodata_sentinels.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Most `.aux.xml` files hold only statistics, and are not worth loading GDAL for.
bool affectsHeights(const fs::path& auxXml) {
  if (!isThere(auxXml)) return false;
  const std::string text = InputFile(auxXml).head(1 << 20);
  return std::ranges::any_of(wordsIn("<SRS <GeoTransform <NoDataValue <Scale <Offset <UnitType"),
                             [&](std::string_view tag) { return text.contains(tag); });
}

}  // namespace

fs::path projectionPathOf(const fs::path& raster) {
  const fs::path unpacked = hasExtensionAmong(raster, ".gz") ? fs::path(raster).replace_extension() : raster;
  const fs::path upper = fs::path(unpacked).replace_extension(".PRJ");
  return exists(upper) ? upper : fs::path(unpacked).replace_extension(".prj");
}

Crs crsBeside(const fs::path& raster) {
  const fs::path path = projectionPathOf(raster);
  if (!exists(path)) return {};
  std::string text = InputFile(path).head(1 << 20);
  text.erase(0, text.find_first_not_of("\xef\xbb\xbf \t\r\n"));
  try {
    return text.empty() ? Crs{} : gisFor(path, "read a CRS").crsFrom(text);
  } catch (const std::invalid_argument& reason) {
    throw FileError(path, std::string(reason.what()) + "; correct the file, or remove it");
  }
}

Affine readWorldFile(const fs::path& path) {
  InputFile file(path);
  Tokenizer tokens(file, false);
  Affine transform;
  for (const int term : {1, 4, 2, 5, 0, 3}) {
    const std::string_view token = tokens.next();
    if (token.empty()) file.fail("a world file has six numbers, and this has fewer; correct it, or remove it");
    transform.terms[term] = tokens.numberIn<double>(token);
  }
  // A world file gives the centre of the first pixel.
  return transform.from({-0.5, -0.5});
}

ReaderPointer withAuxMetadata(ReaderPointer source, const fs::path& raster) {
  const fs::path path = gdalNotesOf(raster);
  if (!affectsHeights(path)) return source;
  const AuxMetadata aux = gisFor(path, "read it").readAuxMetadata(path);
  if (aux.nodata && !source->header().hasColour) source = withNodata(std::move(source), *aux.nodata);
  RasterHeader header = source->header();
  if (!header.georeference && aux.transform) header.georeference = Georeference{*aux.transform};
  const bool addsCrs = header.georeference && !header.place().crs.known() && aux.crs.known();
  if (addsCrs) header.georeference = {header.place().transform, aux.crs};
  if (addsCrs || metresIn(aux.unit)) {
    const HeightUnit own = header.unit;
    resolveUnit(header, aux.unit);
    header.unit.isOnBand =
        header.format == "Surfer" || header.format == "XYZ" || (own.isOnBand && own.metres == header.unit.metres);
  }
  if (aux.scale != 1 || aux.offset != 0) {
    header.meaning.scale = static_cast<float>(aux.scale);
    header.meaning.offset = static_cast<float>(aux.offset);
    header.kind = RasterKind::measured;
  }
  return relabelled(std::move(source), std::move(header));
}

}  // namespace heightstack
