#include "app/io/formats/geotiff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>
#include <sstream>

#include "app/gis/common_crs_keys.hpp"
#include "app/io/sidecar.hpp"
#include "app/raster/units.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

struct TagMeaning {
  Crs crs;
  HeightUnit unit;
  std::vector<std::string> assumptions;
  double scale = 1;
  double offset = 0;
};

struct TagCache {
  std::mutex mutex;
  std::map<std::pair<GeoKeys, std::string>, TagMeaning> byTags;
};

TagCache& tagCache() {
  static TagCache known;
  return known;
}

bool hasMaskDirectory(const TiffHandle& tiff) {
  // Overviews halve the size, and each may have a mask.
  bool hasMask = false;
  for (int count = 0; !hasMask && TIFFLastDirectory(tiff.get()) == 0; ++count) {
    hasMask = count > 64 || TIFFReadDirectory(tiff.get()) == 0 ||
              (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0;
  }
  if (TIFFCurrentDirectory(tiff.get()) != 0) TIFFSetDirectory(tiff.get(), 0);
  return hasMask;
}

/// Returns the items of GDAL's metadata that affect the samples. Each is on a line of its own, and has a role or a
/// domain.
std::string significantItemsIn(const std::string& metadata) {
  std::string items;
  std::istringstream lines(metadata);
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](std::string_view word) { return line.contains(word); };
    if (!has("role") && (!has("domain") || has("\"IMAGE_STRUCTURE\""))) continue;
    const std::size_t first = std::min(line.find("<Item"), line.size());
    items += line.substr(first, line.find("</GDALMetadata>") - first);
  }
  return items;
}

}  // namespace

bool hasGeoMetadata(const TiffHandle& tiff, const fs::path& path) {
  const auto hasTag = [&](GeoTag tag) { return tiff.hasTag(static_cast<std::uint32_t>(tag)); };
  using enum GeoTag;
  return std::ranges::any_of(std::array{pixelScale, tiePoint, matrix, metadata, nodata}, hasTag) ||
         isThere(gdalNotesOf(path)) || worldFileOf(path) || isThere(path.string() + ".msk") || hasMaskDirectory(tiff);
}

std::optional<PlainGeoTags> PlainGeoTags::of(const TiffHandle& tiff, const fs::path& path) {
  const auto scale = tiff.list<std::vector<double>>(GeoTag::pixelScale);
  const auto tie = tiff.list<std::vector<double>>(GeoTag::tiePoint);
  if (scale.size() != 3 || tie.size() != 6 || !(scale[0] > 0 && scale[1] > 0) ||
      tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 || tiff.photometric() != PHOTOMETRIC_MINISBLACK) {
    return std::nullopt;
  }
  for (const fs::path& beside : {gdalNotesOf(path), fs::path(path.string() + ".msk"), fs::path(path.string() + ".aux"),
                                 fs::path(path).replace_extension(".aux"), fs::path(path).replace_extension(".xml")}) {
    if (isThere(beside)) return std::nullopt;
  }
  PlainGeoTags tags;
  tags.keys_ = {tiff.list<std::vector<std::uint16_t>>(GeoTag::keyDirectory),
                tiff.list<std::vector<double>>(GeoTag::keyDoubles), tiff.list<std::string>(GeoTag::keyText)};
  const double middle = isPixelIsPoint(tags.keys_) ? 0.5 : 0;
  tags.transform_ =
      Affine::northUp({tie[3] - tie[0] * scale[0] - middle * scale[0], tie[4] + tie[1] * scale[1] + middle * scale[1]},
                      scale[0], scale[1]);
  tags.heights_ = significantItemsIn(tiff.list<std::string>(GeoTag::metadata));
  if (scale[2] != 0 || tie[2] != 0 || tie[5] != 0) tags.heights_ += fmt::format("{} {} {}", scale[2], tie[2], tie[5]);
  if (const auto text = tiff.list<std::string>(GeoTag::nodata); !text.empty()) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), tags.nodata_.emplace());
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  }
  const auto isFinite = [](double number) { return std::isfinite(number); };
  return hasMaskDirectory(tiff) || !std::ranges::all_of(tags.keys_.doubles, isFinite) ? std::nullopt
                                                                                      : std::optional(tags);
}

bool PlainGeoTags::describe(RasterHeader& header, Storage& storage) const {
  TagMeaning meaning;
  if (const std::optional<Crs> crs = commonCrsIn(keys_); crs && (heights_.empty() || heights_ == metresItem)) {
    RasterHeader labelled;
    labelled.georeference = {.crs = *crs};
    resolveUnit(labelled, heights_.empty() ? "" : "metre");
    meaning = {*crs, labelled.unit, labelled.assumptions};
  } else {
    const std::scoped_lock lock(tagCache().mutex);
    const auto known = tagCache().byTags.find({keys_, heights_});
    if (known == tagCache().byTags.end()) return false;
    meaning = known->second;
  }
  header.format = "GeoTIFF";
  header.georeference = {transform_, meaning.crs};
  header.unit = meaning.unit;
  header.assumptions = meaning.assumptions;
  storage = {storage.type, nodata_, meaning.scale, meaning.offset};
  storage.describeIn(header);
  return true;
}

void PlainGeoTags::addToCache(const RasterHeader& header, const Storage& storage) const {
  if (header.place().transform != transform_ || header.hasAlpha) return;
  const std::scoped_lock lock(tagCache().mutex);
  tagCache().byTags[{keys_, heights_}] = {header.place().crs, header.unit, header.assumptions, storage.scale,
                                          storage.offset};
}

}  // namespace heightstack
