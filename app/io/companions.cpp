#include "app/io/companions.hpp"

#include <utility>
#include <vector>

#include "app/gis/gis.hpp"
#include "app/io/formats/esri_ascii.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

/// A file beside the raster. With no text it is removed, since it would describe the file that is replaced.
struct Beside {
  std::filesystem::path path;
  std::string text;
};

/// Every file of one name shares a `.prj`, so another's must not be changed.
Beside projectionFor(const std::filesystem::path& file, const Crs& crs) {
  Beside projection{projectionPathOf(file), crs.known() ? gisFor(file, "write a CRS").esriWktOf(crs) : ""};
  if (!exists(projection.path) || InputFile(projection.path).head(1 << 20) == projection.text) return projection;
  for (const char* extension : {".bil", ".flt", ".shp", ".txt", ".BIL", ".FLT", ".SHP"}) {
    if (const std::filesystem::path other = std::filesystem::path(file).replace_extension(extension); exists(other)) {
      throw FileError(file, "writing it would change " + projection.path.string() + ", which " + other.string() +
                                " needs; choose another name");
    }
  }
  return projection;
}

/// The first is the format's companion. GDAL would trust its own notes and overviews over the new file.
std::vector<Beside> filesBeside(const std::filesystem::path& file, Companion companion, Sidecar sidecar,
                                const std::optional<Georeference>& place) {
  std::vector<Beside> files{
      {sidecarPathOf(file)}, {file.string() + ".aux.xml"}, {file.string() + ".ovr"}, {file.string() + ".msk"}};
  if (companion == Companion::projection) files.insert(files.begin(), projectionFor(file, place ? place->crs : Crs{}));
  if (companion != Companion::sidecar) return files;
  if (place) sidecar.transform = place->transform;
  if (place) sidecar.crs = place->crs.wkt;
  if (place && !place->crs.verticalWkt.empty()) sidecar.crs = gisFor(file, "write a CRS").wktOf(place->crs);
  files.front().text = textOf(sidecar);
  return files;
}

}  // namespace

std::optional<std::filesystem::path> commitWithCompanion(OutputFile& raster, Companion companion, Sidecar sidecar,
                                                         const std::optional<Georeference>& place) {
  raster.close();
  const std::vector<Beside> beside = filesBeside(raster.path(), companion, std::move(sidecar), place);
  std::optional<OutputFile> written;
  if (!beside.front().text.empty()) {
    written.emplace(beside.front().path).write(beside.front().text);
    written->close();
  }
  raster.commit();
  if (written) written->commit();
  for (const Beside& other : beside) {
    if (other.text.empty()) remove(other.path);
  }
  return written ? std::optional(written->path()) : std::nullopt;
}

}  // namespace heightstack
