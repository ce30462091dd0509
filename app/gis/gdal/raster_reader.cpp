#include "app/gis/gdal/raster_reader.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <utility>

#include "app/gis/gdal/band_unit.hpp"
#include "app/gis/gdal/crs.hpp"
#include "app/gis/gdal/dataset.hpp"
#include "app/gis/gdal/netcdf_conventions.hpp"
#include "app/gis/gdal/vrt_pieces.hpp"
#include "app/raster/block_reader.hpp"
#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/pool.hpp"

namespace heightstack::gdal {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<GDALDataType, StoredType> storedTypes[] = {
    {GDT_Byte, StoredType::u8},    {GDT_UInt16, StoredType::u16}, {GDT_Int16, StoredType::i16},
    {GDT_UInt32, StoredType::u32}, {GDT_Int32, StoredType::i32},  {GDT_Float32, StoredType::f32},
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 7, 0)
    {GDT_Int8, StoredType::i8},
#endif
};

constexpr std::pair<std::string_view, std::string_view> formatNames[] = {
    {"GTiff", "GeoTIFF"},      {"SRTMHGT", "SRTM HGT"}, {"EHdr", "Esri BIL"},   {"HFA", "ERDAS Imagine"},
    {"GSAG", "Surfer"},        {"GSBG", "Surfer"},      {"GS7BG", "Surfer"},    {"netCDF", "NetCDF"},
    {"AAIGrid", "Esri ASCII"}, {"AIG", "ArcInfo grid"}, {"GPKG", "GeoPackage"}, {"JP2OpenJPEG", "JPEG 2000"},
    {"WEBP", "WebP"}};

bool isAmong(std::string_view driver, std::string_view drivers) {
  return std::ranges::contains(wordsIn(drivers), driver);
}

std::optional<Georeference> georeferenceOf(GDALDataset& dataset) {
  Georeference place;
  if (dataset.GetGeoTransform(place.transform.terms.data()) != CE_None || place.transform == Affine{})
    return std::nullopt;
  if (const OGRSpatialReference* reference = dataset.GetSpatialRef()) place.crs = crsOf(*reference);
  return place;
}

class GdalReader final : public BlockReader {
 public:
  explicit GdalReader(const RasterAddress& address)
      : path_(address.path),
        isPacked_(!address.member.empty()),
        hasRawBands_(hasRawBands(path_)),
        datasets_([=] { return openDataset(address); }) {
    header_.band = address.band;
    withDataset([&](GDALDataset& dataset) { describe(dataset); });
  }

  const Storage& storage() const { return storage_; }
  bool hasMask() const { return hasMask_; }
  const std::vector<GisPiece>& pieces() const { return pieces_; }
  const std::vector<fs::path>& unitSources() const { return unitSources_; }

 private:
  template <class Use>
  void withDataset(const Use& use) {
    std::unique_lock lock(rawBandMutex(), std::defer_lock);
    if (hasRawBands_) lock.lock();
    datasets_.lend(use);
  }
  void describe(GDALDataset& dataset) {
    const std::string driver = dataset.GetDriverName();
    const auto* named = std::ranges::find(formatNames, driver, &std::pair<std::string_view, std::string_view>::first);
    header_.format = named == std::end(formatNames) ? driver : named->second;
    header_.size = checkedSize(path_, dataset.GetRasterXSize(), dataset.GetRasterYSize());
    header_.georeference = georeferenceOf(dataset);
    if (driver == "netCDF") netCdf_ = applyNetCdfConventions(path_, dataset, header_);
    if (isAmong(driver, "Terragen Leveller") && !header_.place().crs.known()) takeAsPlainHeightmap();
    if (driver == "VRT") unitSources_ = unscaledSourcesOf(dataset);
    if (driver == "VRT" && header_.band == 1) pieces_ = plainPiecesOf(dataset, path_);
    if (driver == "ENVI" && !isPacked_) checkLength(dataset);
    if (!header_.georeference && (dataset.GetGCPCount() > 0 || dataset.GetMetadata("GEOLOCATION") != nullptr)) {
      header_.assumptions.emplace_back(
          "it is placed only by control points, which are not used; gdalwarp makes a grid of it");
    }
    chooseBands(dataset);
    GDALRasterBand& band = *dataset.GetRasterBand(header_.band);
    resolveUnitOf(dataset, band, header_);
    header_.unit.isDepth = netCdf_.isDepth.value_or(header_.unit.isDepth);
    describeStorage(band);
    resolveKind(driver);

    int blockColumns = 0;
    band.GetBlockSize(&blockColumns, &header_.blockRows);
    // A VRT's own blocks would cut those of its sources, and each part would decode them again.
    if (driver == "VRT") header_.blockRows = 512;
    header_.blockRows = std::clamp(header_.blockRows, 1, header_.size.height);
    // The other drivers read whole rows, or hold a lock while they read.
    const bool parallel = isAmong(driver, "GTiff HFA VRT JP2OpenJPEG GPKG") && !isPacked_ && !hasRawBands_;
    pieceColumns_ = parallel ? roundUp(1024, std::max(blockColumns, 1)) : header_.size.width;
    // The WebP driver decodes the whole picture at once.
    if (driver == "WEBP") header_.workingBytes = 4 * header_.size.cells();
  }

  /// Terragen and Leveller state only a cell size. GDAL gives their north row first, with a transform that says south.
  void takeAsPlainHeightmap() {
    const Georeference place = header_.place();
    if (header_.georeference)
      header_.cellSize = {place.transform.cellWidth() * place.crs.unit, place.transform.cellHeight() * place.crs.unit};
    header_.georeference.reset();
  }

  void resolveKind(std::string_view driver) {
    if (!isAmong(driver, "PNG JPEG WEBP BMP GIF PNM JPEGXL")) {
      if (!isAmong(driver, "GTiff VRT JP2OpenJPEG")) header_.kind = RasterKind::measured;
    } else if (header_.georeference && storage_.scale == 1 && storage_.offset == 0 && !header_.unit.isKnown) {
      header_.kind = RasterKind::placedImage;
    }
  }

  /// GDAL takes a short ENVI file as a sparse one, and makes up zeros.
  void checkLength(GDALDataset& dataset) const {
    const char* offset = dataset.GetMetadataItem("header_offset", "ENVI");
    const std::size_t cellBytes =
        dataset.GetRasterCount() * GDALGetDataTypeSizeBytes(dataset.GetRasterBand(1)->GetRasterDataType());
    const InputFile file(path_);
    if (file.size() < header_.size.cells() * cellBytes + (offset ? CPLAtoGIntBig(offset) : 0)) file.failAsTruncated();
  }

  void chooseBands(GDALDataset& dataset) {
    const int count = dataset.GetRasterCount();
    if (header_.band > count)
      throw FileError(path_, fmt::format("it has no band {}; its last is {}", header_.band, count));
    header_.hasColour =
        header_.band == 1 && count >= 3 && dataset.GetRasterBand(1)->GetColorInterpretation() == GCI_RedBand;
    header_.hasAlpha = count > header_.band && dataset.GetRasterBand(count)->GetColorInterpretation() == GCI_AlphaBand;
    bands_ = header_.hasColour ? std::vector{1, 2, 3} : std::vector{header_.band};
    if (header_.hasAlpha) bands_.push_back(count);
    header_.alphaMayBeNarrower = !isAmong(dataset.GetDriverName(), "PNG WEBP GIF");
    // The second band of these formats is the uncertainty of the first.
    if (header_.band == 1 && std::cmp_greater(count, bands_.size()) && !isAmong(dataset.GetDriverName(), "BAG S102"))
      header_.assumptions.push_back(
          fmt::format("the first of its {} bands is read; a stack file's band chooses", count));
    // A band's own mask has no flags.
    const int flags = dataset.GetRasterBand(header_.band)->GetMaskFlags();
    hasMask_ = flags == GMF_PER_DATASET || flags == 0;
    // A picture in colour keeps its sample type, and takes the mask as alpha.
    maskIsAlpha_ = hasMask_ && header_.hasColour && !header_.hasAlpha;
    header_.hasAlpha = header_.hasAlpha || maskIsAlpha_;
  }

  void describeStorage(GDALRasterBand& band) {
    if (GDALDataTypeIsComplex(band.GetRasterDataType()) != 0)
      throw FileError(path_, "it holds complex numbers, not heights");
    const auto* known =
        std::ranges::find(storedTypes, band.GetRasterDataType(), &std::pair<GDALDataType, StoredType>::first);
    std::tie(transferType_, storage_.type) =
        known == std::end(storedTypes) ? std::pair(GDT_Float64, StoredType::f64) : *known;
    const char* pixelType = band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
    if (pixelType != nullptr && std::string_view(pixelType) == "SIGNEDBYTE") storage_.type = StoredType::i8;

    int declared = 0;
    if (const double nodata = band.GetNoDataValue(&declared); declared != 0) storage_.nodata = nodata;
    storage_.scale = band.GetScale();
    storage_.offset = band.GetOffset();
    // Planetary models have the body's radius as an offset, which would turn heights into distances from its centre.
    if (const Crs& crs = header_.place().crs;
        crs.known() && std::abs(storage_.offset * header_.unit.metres / crs.semiMajorAxis - 1) < 0.01) {
      header_.assumptions.push_back(fmt::format("its heights count from a sphere of radius {:.10g} m",
                                                std::exchange(storage_.offset, 0) * header_.unit.metres));
    }
    storage_.describeIn(header_);
    if ((hasMask_ && !header_.hasColour) || !netCdf_.voids.empty()) header_.holdFloats();
    const char* bits = band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE");
    if (bits != nullptr && header_.kind == RasterKind::image) header_.white = std::exp2(CPLAtof(bits)) - 1;
    if (band.GetColorInterpretation() == GCI_PaletteIndex && header_.kind == RasterKind::image && header_.white > 1) {
      throw FileError(path_, "its pixels are indices into a palette; save it as greyscale");
    }
  }

  void readBlocks(int firstRow, Planes planes) override {
    const Size size = planes[0].size;
    const Rect wanted = wantedOf(planes);
    tbb::parallel_for(wanted.left / pieceColumns_ * pieceColumns_, wanted.right, pieceColumns_, [&](int left) {
      const std::vector<Rows> piece =
          partOf(planes, {left, 0, std::min(left + pieceColumns_, size.width), size.height});
      withDataset([&](GDALDataset& dataset) {
        for (std::size_t i = 0; i < bands_.size(); ++i)
          readPiece(*dataset.GetRasterBand(bands_[i]), left, firstRow, piece[i]);
        if (!hasMask_) return;
        GDALRasterBand& mask = *dataset.GetRasterBand(header_.band)->GetMaskBand();
        if (maskIsAlpha_) readPiece(mask, left, firstRow, piece.back());
        if (!header_.hasColour) applyMask(mask, left, firstRow, piece[0]);
      });
      for (const Range voids : netCdf_.voids) voidWithin(voids, piece[0]);
    });
  }

  static void voidWithin(Range voids, const Rows& target) {
    const auto isVoid = [low = static_cast<float>(voids.low), high = static_cast<float>(voids.high)](float value) {
      return value >= low && value <= high;
    };
    for (int y = 0; y < target.size.height; ++y)
      std::ranges::replace_if(std::span(target.row<float>(y), target.size.width), isVoid, voidHeight);
  }

  Buffer<std::byte> fetch(GDALRasterBand& band, int left, int top, Size size, GDALDataType type) const {
    Buffer<std::byte> stored(cpuBackend(), size.cells() * GDALGetDataTypeSizeBytes(type));
    const Failures failures;
    const CPLErr status = band.RasterIO(GF_Read, left, top, size.width, size.height, stored.data(), size.width,
                                        size.height, type, 0, 0, nullptr);
    failures.check(path_, status == CE_None);
    return stored;
  }

  void readPiece(GDALRasterBand& band, int left, int top, const Rows& target) const {
    const Buffer<std::byte> stored = fetch(band, left, top, target.size, transferType_);
    const std::size_t pitch = target.size.width * bytesOf(storage_.type);
    for (int y = 0; y < target.size.height; ++y) storage_.convert(stored.data() + y * pitch, 1, target.band(y, 1));
  }

  void applyMask(GDALRasterBand& mask, int left, int top, const Rows& target) const {
    const Buffer<std::byte> valid = fetch(mask, left, top, target.size, GDT_Byte);
    const std::byte* next = valid.data();
    for (int y = 0; y < target.size.height; ++y) {
      for (float& value : std::span(target.row<float>(y), target.size.width))
        value = *next++ == std::byte{0} ? voidHeight : value;
    }
  }

  fs::path path_;
  bool isPacked_;
  bool hasRawBands_;
  Pool<GDALDatasetUniquePtr> datasets_;
  std::vector<int> bands_;
  std::vector<GisPiece> pieces_;
  std::vector<fs::path> unitSources_;
  NetCdfValues netCdf_;
  Storage storage_;
  GDALDataType transferType_ = GDT_Unknown;
  bool hasMask_ = false;
  bool maskIsAlpha_ = false;
  int pieceColumns_ = 0;
};

}  // namespace

GisRaster openRaster(const RasterAddress& address) {
  auto reader = std::make_unique<GdalReader>(address);
  GisRaster raster{.storage = reader->storage(),
                   .hasMask = reader->hasMask(),
                   .pieces = reader->pieces(),
                   .unitSources = reader->unitSources()};
  raster.reader = std::move(reader);
  return raster;
}

}  // namespace heightstack::gdal
