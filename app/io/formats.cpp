#include "app/io/formats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gis/gis.hpp"
#include "app/io/formats/archive.hpp"
#include "app/io/formats/bmp.hpp"
#include "app/io/formats/esri_ascii.hpp"
#include "app/io/formats/exr.hpp"
#include "app/io/formats/gdal_formats.hpp"
#include "app/io/formats/hgt.hpp"
#include "app/io/formats/pgm.hpp"
#include "app/io/formats/png.hpp"
#include "app/io/formats/raw.hpp"
#include "app/io/formats/stb_reader.hpp"
#include "app/io/formats/surfer.hpp"
#include "app/io/formats/tiff.hpp"
#include "app/io/formats/xyz.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr InputFormat inputFormats[] = {
    {"PNG", ".png .pngraw", isPng, true, openPng},
    {"JPEG", ".jpg .jpeg", isJpeg, false, openJpeg},
    {"BMP", ".bmp", isBmp, false, openBmp},
    {"TGA", ".tga", nullptr, false, openTga},
    {"RAW", ".raw .r16 .r32", nullptr, false, openRaw},
    {"PGM", ".pgm", isPgm, false, openPgm},
    {"EXR", ".exr", isExr, true, openExr},
    {"TIFF", ".tif .tiff", isTiff, true, openTiff},
    {"Esri ASCII", ".asc", isEsriAscii, true, openEsriAscii},
    {"Surfer", ".grd", isSurferText, false, openSurferText},
    {"XYZ", ".xyz", nullptr, false, openXyz},
    {"SRTM HGT", ".hgt", nullptr, false, openHgt},
    {"zip, gzip or tar", ".zip .gz .tgz .tar", nullptr, false, openArchive},
    {"DTED", ".dt0 .dt1 .dt2", isDted, false, openWithGdal},
    {"Esri, ENVI or PDS binary", ".bil .bip .bsq .flt .img", nullptr, false, openWithGdal},
    {"USGS DEM", ".dem", nullptr, false, openWithGdal},
    {"ERDAS Imagine", ".img", isErdas, true, openWithGdal},
    {"binary Surfer", ".grd", isBinarySurfer, false, openWithGdal},
    {"NetCDF", ".nc .nc4", isNetCdf, false, openWithGdal},
    {"VRT", ".vrt", isVrt, true, openWithGdal},
    {"WebP", ".webp", isWebP, true, openWithGdal},
    {"JPEG 2000", ".jp2 .j2k", isJpeg2000, true, openWithGdal},
    {"BAG", ".bag", nullptr, false, openWithGdal},
    {"GeoPackage", ".gpkg", nullptr, false, openWithGdal},
    {"ArcInfo grid", "w001001.adf", nullptr, false, openWithGdal},
    {"Terragen", ".ter", nullptr, false, openWithGdal},
    // A file that no other format claims is offered to GDAL under this entry, which must stay last.
    {"GDAL's other elevation formats",
     ".ace2 .bt .byn .cub .ers .gtx .gxf .h5 .hdf .hf2 .hfz .map .mpr .mtw .rst .sdat .sigdem .zmap", nullptr, false,
     openWithGdal},
};

constexpr OutputFormat outputFormats[] = {
    {".png", SampleType::u16, false, false, Companion::sidecar, openPngWriter},
    {".r16 .raw", SampleType::u16, false, false, Companion::sidecar, openRawWriter},
    {".r32", SampleType::f32, false, false, Companion::sidecar, openRawWriter},
    {".exr", SampleType::f32, false, false, Companion::sidecar, openExrWriter},
    {".tif .tiff", SampleType::f32, true, false, Companion::none, openTiffWriter},
    {".asc", SampleType::f32, true, true, Companion::projection, openEsriAsciiWriter},
};

template <class Format>
const Format* byExtension(std::span<const Format> formats, const std::filesystem::path& path) {
  const auto found =
      std::ranges::find_if(formats, [&](const Format& format) { return hasExtensionAmong(path, format.extensions); });
  return found == formats.end() ? nullptr : &*found;
}

bool needsGdal(const InputFormat& format) { return format.open == openWithGdal || format.open == openArchive; }

}  // namespace

const InputFormat& inputFormatOf(InputFile& file) {
  if (file.size() == 0) file.fail("the file is empty");
  const std::string head = file.head(1024);
  const auto* named = byExtension<InputFormat>(inputFormats, file.path());
  const bool onlyNameTells = named != nullptr && named->recognises == nullptr;
  for (const InputFormat& format : inputFormats) {
    if (format.recognises && (format.unmistakable || !onlyNameTells) && format.recognises(head)) return format;
  }
  if (onlyNameTells) return *named;
  if (looksLikeXyz(head)) return *std::ranges::find(inputFormats, "XYZ", &InputFormat::name);
  if (gdalIdentifies(file.path())) return *std::rbegin(inputFormats);
  if (named) file.fail(fmt::format("it is damaged, or is no {} file, nor any other heightmap", named->name));
  file.fail("it is not a heightmap in any of these formats: " + inputFormatNames(false) + ", " +
            inputFormatNames(true));
}

const OutputFormat& outputFormatOf(const std::filesystem::path& path) {
  if (const auto* format = byExtension<OutputFormat>(outputFormats, path)) return *format;
  throw UsageError(path.string() + ": the output's extension must be one of " + outputExtensions());
}

bool hasHeightmapExtension(const std::filesystem::path& path) {
  return byExtension<InputFormat>(inputFormats, path) != nullptr;
}

std::string inputFormatNames(bool needingGdal) {
  std::string names;
  for (const InputFormat& format : inputFormats) {
    if (needsGdal(format) == needingGdal) names.append(names.empty() ? "" : ", ").append(format.name);
  }
  return names;
}

std::string outputExtensions() {
  std::string names;
  for (const OutputFormat& format : outputFormats) names.append(names.empty() ? "" : " ").append(format.extensions);
  return names;
}

}  // namespace heightstack
