#include "app/io/companions.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "app/gis/gis.hpp"
#include "app/gis/reproject.hpp"
#include "app/io/passed_over.hpp"
#include "app/io/place_from_beside.hpp"
#include "app/support/errors.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Returns another file of the same stem, to which a `.prj` or a `.wld` of that stem may belong.
std::optional<fs::path> otherFileWithStem(const fs::path& file) {
  for (const fs::path& other : fs::directory_iterator(absolute(file).parent_path())) {
    if (other.stem() != file.stem() || other.filename() == file.filename() || is_directory(other)) continue;
    const bool placesItself = hasExtensionAmong(other, ".r16 .r32 .raw .exr .tif .tiff .png") && !worldFileOf(other);
    if (!isSidecarName(other) && !placesItself) return other;
  }
  return std::nullopt;
}

/// Returns whether an existing `.prj` states the same CRS in other words, and leaves the heights in metres.
bool statesTheSame(const fs::path& file, const Crs& crs) {
  try {
    const Crs stated = crsBeside(file);
    return stated.known() && crs.known() && areSame(stated, crs) && stated.verticalDatum == crs.verticalDatum &&
           (stated.verticalUnit == 0 || stated.verticalUnit == 1) && !stated.countsDepth;
  } catch (const FileError&) {
    return false;
  }
}

/// Returns the `.prj` to write. Throws FileError if that would change one that does not belong to the replaced grid.
Beside projectionFor(const fs::path& file, const Crs& crs) {
  Beside projection{projectionPathOf(file), crs.known() ? gisFor(file, "write a CRS").esriWktOf(crs) : ""};
  if (!exists(projection.path)) return projection;
  const std::string old = InputFile(projection.path).head(1 << 20);
  const std::optional<fs::path> other = otherFileWithStem(file);
  if (old == projection.text || (exists(file) && !other)) return projection;
  if (statesTheSame(file, crs)) return {projection.path, old};
  throw FileError(file, "writing it would change " + projection.path.string() + ", which " +
                            (other ? other->string() + " may need" : "belongs to no earlier file of this name") +
                            "; choose another name");
}

bool hasOwnSidecar(const fs::path& file) {
  try {
    return readSidecarOf(file).has_value();
  } catch (const FileError&) {
    return false;
  }
}

std::vector<Beside> filesBesideName(const fs::path& file, Companion companion, Sidecar sidecar,
                                    const std::optional<Georeference>& place) {
  // GDAL would trust an old `.aux.xml`, overviews or mask over the new file, so they are removed.
  std::vector<Beside> files{{gdalNotesOf(file)}, {file.string() + ".ovr"}, {file.string() + ".msk"}};
  for (const fs::path& world : worldFileNamesOf(file)) {
    if (exists(world) && exists(file) && !(extensionOf(world) == ".wld" && otherFileWithStem(file)))
      files.push_back({world});
  }
  // Heights in a projection in feet would otherwise be read back as feet.
  if (companion == Companion::projection && place && !place->crs.geographic && place->crs.unit != 1)
    files.front().text =
        "<PAMDataset>\n  <PAMRasterBand band=\"1\">\n    <UnitType>metre</UnitType>\n  "
        "</PAMRasterBand>\n</PAMDataset>\n";
  if (companion == Companion::sidecar || hasOwnSidecar(file)) files.insert(files.begin(), {sidecarPathOf(file)});
  if (companion == Companion::projection) files.insert(files.begin(), projectionFor(file, place ? place->crs : Crs{}));
  if (companion != Companion::sidecar) return files;
  if (place) sidecar.transform = place->transform;
  if (place) sidecar.crs = fullWktOf(place->crs, file);
  files.front().text = textOf(sidecar);
  return files;
}

}  // namespace

std::vector<Beside> filesBeside(const fs::path& file, Companion companion, const Sidecar& sidecar,
                                const std::optional<Georeference>& place) {
  std::vector<Beside> files = filesBesideName(file, companion, sidecar, place);
  if (!is_symlink(symlink_status(file))) return files;
  // The link's companions become links too, so that they stay true when the target is written by its own name.
  const std::vector<Beside> ofTarget = filesBesideName(targetOf(file), companion, sidecar, place);
  for (Beside& own : files) {
    const auto same = std::ranges::find_if(ofTarget, [&](const Beside& other) {
      return !own.text.empty() && !other.text.empty() && other.path.extension() == own.path.extension();
    });
    if (same != ofTarget.end()) own.linkTo = same->path;
  }
  files.insert(files.end(), ofTarget.begin(), ofTarget.end());
  return files;
}

void RasterCommit::addRaster(OutputFile& raster, const std::vector<Beside>& beside) {
  std::vector<Commit::Companion> companions;
  for (const Beside& file : beside) {
    if (!file.linkTo.empty()) {
      if (targetOf(file.path) == targetOf(file.linkTo)) continue;
      links_.push_back(file);
    }
    const bool isWritten = !file.text.empty() && file.linkTo.empty();
    if (isWritten) companions_.emplace_back(file.path).write(file.text);
    companions.push_back({file.path, isWritten ? &companions_.back() : nullptr});
  }
  add(raster, companions);
}

void RasterCommit::run() {
  Commit::run();
  for (const Beside& link : links_) {
    std::error_code error;
    create_symlink(proximate(link.linkTo, absolute(link.path).parent_path()), link.path, error);
    if (error && !isThere(link.path)) throw FileError(link.path, "cannot be written: " + error.message());
  }
}

}  // namespace heightstack
