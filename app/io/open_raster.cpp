#include "app/io/open_raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/colour.hpp"
#include "app/io/formats.hpp"
#include "app/io/place_from_beside.hpp"
#include "app/io/web_tiles.hpp"
#include "app/raster/alpha.hpp"
#include "app/raster/nodata_sentinels.hpp"
#include "app/raster/spilled_readers.hpp"
#include "app/raster/units.hpp"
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
  header.unit.isKnown = true;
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

/// Ignores an invalid sidecar beside a georeferenced file, since such JSON is often another program's.
std::optional<Sidecar> sidecarFor(const fs::path& path, const ReadHints& hints) {
  try {
    return readSidecarOf(path);
  } catch (const FileError&) {
    InputFile file(path);
    if (inputFormatOf(file).name == "RAW" || !openAsStored(path, hints, std::nullopt)->header().georeference) throw;
    return std::nullopt;
  }
}

bool isPictureFormat(const RasterHeader& header) {
  return std::ranges::contains(wordsIn("PNG JPEG BMP TGA PGM EXR RAW"), header.format);
}

/// Places a raster that neither states its own place nor has a sidecar that does.
void placeFromOutside(RasterHeader& header, const fs::path& path, const ReadHints& hints) {
  const std::optional<fs::path> world = worldFileOf(path);
  if (world && !header.georeference) header.georeference = Georeference{readWorldFile(*world)};
  if (!header.georeference) {
    const fs::path name = hints.member.empty() ? path : path / hints.member;
    if (const std::optional<WebTile> tile = webTileNamed(name, hints.encoding.has_value()))
      header.georeference = placeOf(*tile, header.size);
    return;
  }
  // The `.prj` beside a file that could state its own CRS may well belong to a shapefile.
  const bool cannotStateCrs = header.format == "XYZ" || header.format == "Surfer" || hasExtensionAmong(path, ".gz");
  if (!header.georeference->crs.known() && (world || cannotStateCrs)) {
    if (const Crs crs = crsBeside(path); crs.known()) header.georeference->crs = crs;
    if (!header.unit.isKnown) {
      resolveUnit(header, "");
      header.unit.isOnBand = false;
    }
  }
  if (header.kind == RasterKind::floats) header.kind = RasterKind::measured;
  if (header.kind == RasterKind::image && !header.range) header.kind = RasterKind::placedImage;
}

/// Opens a file's samples as they are stored, with a header that includes all that its companion files say.
ReaderPointer openDescribed(const fs::path& path, const ReadHints& hints, const std::optional<Sidecar>& sidecar) {
  ReaderPointer reader = openAsStored(path, hints, sidecar);
  if (reader->header().band != hints.band) {
    throw FileError(path, "it has no band " + std::to_string(hints.band) + "; a picture's are chosen by channel");
  }
  const bool sidecarPlaces = sidecar && (sidecar->transform || sidecar->cellSize);
  if (!sidecarPlaces && isPictureFormat(reader->header())) reader = withAuxMetadata(std::move(reader), path);
  RasterHeader header = reader->header();
  header.workingBytes = workingBytesOf(header);
  if (sidecar) addSidecar(header, *sidecar, path);
  if (!sidecarPlaces && !header.cellSize) placeFromOutside(header, path, hints);
  assumeUnitOfProjection(header);
  reader = relabelled(std::move(reader), std::move(header));
  if (hints.channel) return reader;
  return withFullScaleAlpha(std::move(reader), [=] { return openAsStored(path, hints, sidecar); });
}

/// Opens a file as one plane of samples, and its alpha if it has any.
ReaderPointer openGrey(const fs::path& path, const ReadHints& hints, const std::optional<Sidecar>& sidecar) {
  ReaderPointer reader = openDescribed(path, hints, sidecar);
  if (hints.channel) {
    reader = channelOf(std::move(reader), *hints.channel, path);
  } else if (reader->header().hasColour) {
    // One --encoding serves a whole folder, in which grey pictures stay grey.
    const bool encoded =
        hints.encoding && reader->header().type == SampleType::u8 && !isGrey(*openAsStored(path, hints, sidecar));
    reader = encoded ? decoded(std::move(reader), *hints.encoding) : asGrey(std::move(reader), path);
  }
  if (hints.nodata) reader = withNodata(std::move(reader), *hints.nodata);
  return unpremultiplied(std::move(reader));
}

ReaderPointer northFirst(ReaderPointer reader, const fs::path& path) {
  RasterHeader header = reader->header();
  if (!header.georeference) return reader;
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

}  // namespace

ReaderPointer openRaster(const fs::path& path, const ReadHints& hints) {
  const std::optional<Sidecar> sidecar = sidecarFor(path, hints);
  const ReaderFactory open = [=] { return openGrey(path, hints, sidecar); };
  ReaderPointer reader = open();
  const RasterKind kind = reader->header().kind;
  const bool mayHaveFills = !hints.isMask && (kind == RasterKind::measured || kind == RasterKind::floats);
  reader = withSentinelsAsVoids(std::move(reader), mayHaveFills ? open : nullptr);
  if (hints.flipY || (sidecar && sidecar->flipY)) reader = flipped(std::move(reader));
  return northFirst(std::move(reader), path);
}

ReaderPointer openPicture(const fs::path& path) { return openDescribed(path, {}, sidecarFor(path, {})); }

}  // namespace heightstack
