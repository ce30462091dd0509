#include "app/io/open_raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/colour.hpp"
#include "app/io/formats.hpp"
#include "app/raster/markers.hpp"
#include "app/raster/sheet_readers.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

Crs crsIn(const Sidecar& sidecar, const fs::path& path) {
  try {
    return sidecar.crs.empty() ? Crs{} : gisFor(path, "read a CRS").crsFrom(sidecar.crs);
  } catch (const std::invalid_argument& reason) {
    throw FileError(path, std::string("\"crs\": ") + reason.what());
  }
}

void addSidecar(RasterHeader& header, const Sidecar& sidecar, const fs::path& path) {
  if (header.kind == RasterKind::floats) header.kind = sidecar.range ? RasterKind::image : RasterKind::measured;
  if (header.kind == RasterKind::image) header.range = sidecar.range;
  header.sharesBorders = sidecar.sharesBorders;
  if (header.georeference) return;

  // A picture that was resized after it was written still covers the same ground.
  const Size was = sidecar.size.value_or(header.size);
  const Size is = header.size;
  if (sidecar.cellSize) {
    const auto stretch = [](int from, int to) { return stepsAlong(from) / stepsAlong(to); };
    header.cellSize = {(*sidecar.cellSize)[0] * stretch(was.width, is.width),
                       (*sidecar.cellSize)[1] * stretch(was.height, is.height)};
  }
  if (sidecar.transform) {
    Affine transform = *sidecar.transform;
    for (const int term : {1, 4}) transform.terms[term] *= static_cast<double>(was.width) / is.width;
    for (const int term : {2, 5}) transform.terms[term] *= static_cast<double>(was.height) / is.height;
    header.georeference = {transform, crsIn(sidecar, sidecarPathOf(path))};
  }
}

ReaderPointer openAsStored(const fs::path& path, const ReadHints& hints, const std::optional<Sidecar>& sidecar) {
  InputFile file(path);
  const InputFormat& format = inputFormatOf(file);
  return format.open({std::move(file), hints, sidecar});
}

/// A file that states its own place needs none, and JSON beside such a file is often another program's.
std::optional<Sidecar> sidecarFor(const fs::path& path, const ReadHints& hints) {
  try {
    return readSidecarOf(path);
  } catch (const FileError&) {
    InputFile file(path);
    if (inputFormatOf(file).name == "RAW" || !openAsStored(path, hints, std::nullopt)->header().georeference) throw;
    return std::nullopt;
  }
}

bool isPlacedFromBeside(const fs::path& path) {
  return hasWorldFile(path, false) ||
         (exists(gdalNotesOf(path)) &&
          InputFile(gdalNotesOf(path)).head(1 << 16).find("<GeoTransform>") != std::string::npos);
}

}  // namespace

ReaderPointer openRaster(const fs::path& path, const ReadHints& hints) {
  const std::optional<Sidecar> sidecar = sidecarFor(path, hints);
  ReaderPointer reader = openAsStored(path, hints, sidecar);
  if (reader->header().band != hints.band) {
    throw FileError(path, "it has no band " + std::to_string(hints.band) + "; a picture's are chosen by channel");
  }
  const std::size_t workingBytes = workingBytesOf(reader->header());
  if (hints.channel) {
    reader = channelOf(std::move(reader), *hints.channel, path);
  } else if (reader->header().hasColour) {
    // One --encoding serves a whole folder, in which grey pictures stay grey.
    const bool encoded =
        hints.encoding && reader->header().type == SampleType::u8 && !isGrey(*openAsStored(path, hints, sidecar));
    reader = encoded ? decoded(std::move(reader), *hints.encoding) : asGrey(std::move(reader), path);
  }
  if (hints.nodata) reader = withNodata(std::move(reader), *hints.nodata);
  reader = withMarkersAsVoids(std::move(reader));
  if (hints.flipY || (sidecar && sidecar->flipY)) reader = flipped(std::move(reader));

  RasterHeader header = reader->header();
  header.workingBytes = workingBytes;
  if (sidecar) addSidecar(header, *sidecar, path);
  if (!header.georeference && isPlacedFromBeside(path)) {
    header.assumptions.emplace_back(
        "it is read as an image, without the georeferencing beside it; gdal_translate makes a GeoTIFF of both");
  }
  if (!header.georeference) return relabelled(std::move(reader), std::move(header));

  Affine& transform = header.georeference->transform;
  if (!std::isnormal(transform.determinant()) || !std::isfinite(transform.terms[0] + transform.terms[3])) {
    throw FileError(path, "it is damaged: its georeferencing gives its cells no size or no place");
  }
  if (!transform.isRotated() && transform.terms[5] > 0) {
    transform = transform.from({0, static_cast<double>(header.size.height)});
    transform.terms[5] *= -1;
    reader = flipped(std::move(reader));
  }
  return relabelled(std::move(reader), std::move(header));
}

}  // namespace heightstack
