#include "app/io/companions.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "app/gis/gis.hpp"
#include "app/io/formats/esri_ascii.hpp"
#include "app/support/errors.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// Another file of the same stem, to which a `.prj` or a world file of that stem may belong.
std::optional<std::filesystem::path> namesakeOf(const std::filesystem::path& file) {
  constexpr std::string_view needNone[] = {".prj", ".hdr", ".wld", ".pgw",  ".tfw", ".json",
                                           ".r16", ".r32", ".tif", ".tiff", ".png"};
  for (const std::filesystem::path& other : std::filesystem::directory_iterator(absolute(file).parent_path())) {
    const bool isNamesake = other.stem() == file.stem() && other.filename() != file.filename() && !is_directory(other);
    if (isNamesake && std::ranges::count(needNone, extensionOf(other)) == 0) return other;
  }
  return std::nullopt;
}

Beside projectionFor(const std::filesystem::path& file, const Crs& crs) {
  Beside projection{projectionPathOf(file), crs.known() ? gisFor(file, "write a CRS").esriWktOf(crs) : ""};
  if (!exists(projection.path) || InputFile(projection.path).head(1 << 20) == projection.text) return projection;
  if (const std::optional<std::filesystem::path> other = namesakeOf(file)) {
    throw FileError(file, "writing it would change " + projection.path.string() + ", which " + other->string() +
                              " may need; choose another name");
  }
  return projection;
}

bool hasOwnSidecar(const std::filesystem::path& file) {
  try {
    return readSidecarOf(file).has_value();
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

std::vector<Beside> filesBeside(const std::filesystem::path& file, Companion companion, Sidecar sidecar,
                                const std::optional<Georeference>& place) {
  // GDAL would trust its old notes and overviews over the new file.
  std::vector<Beside> files{{gdalNotesOf(file)}, {file.string() + ".ovr"}, {file.string() + ".msk"}};
  for (const char* extension : {".pgw", ".wld"}) {
    const std::filesystem::path world = std::filesystem::path(file).replace_extension(extension);
    if (hasExtensionAmong(file, ".png") && exists(world) && exists(file) && !namesakeOf(file)) files.push_back({world});
  }
  if (companion == Companion::sidecar || hasOwnSidecar(file)) files.insert(files.begin(), {sidecarPathOf(file)});
  if (companion == Companion::projection) files.insert(files.begin(), projectionFor(file, place ? place->crs : Crs{}));
  if (companion != Companion::sidecar) return files;
  if (place) sidecar.transform = place->transform;
  if (place) sidecar.crs = fullWktOf(place->crs, file);
  files.front().text = textOf(sidecar);
  return files;
}

void RasterCommit::addRaster(OutputFile& raster, const std::vector<Beside>& beside) {
  std::vector<Commit::Companion> companions;
  for (const auto& [path, text] : beside) {
    if (!text.empty()) {
      companions_.emplace_back(path).write(text);
      companions.push_back({path, &companions_.back()});
    } else if (isThere(path)) {
      companions.push_back({path});
    }
  }
  add(raster, companions);
}

}  // namespace heightstack
