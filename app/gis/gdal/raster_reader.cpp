#include "app/gis/gdal/raster_reader.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <utility>

#include "app/gis/gdal/crs.hpp"
#include "app/gis/gdal/dataset.hpp"
#include "app/gis/gdal/netcdf_axes.hpp"
#include "app/gis/gdal/vrt_pieces.hpp"
#include "app/raster/block_reader.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/pool.hpp"

namespace heightstack::gdal {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<GDALDataType, StoredType> storedTypes[] = {
    {GDT_Byte, StoredType::u8},    {GDT_UInt16, StoredType::u16}, {GDT_Int16, StoredType::i16},
    {GDT_UInt32, StoredType::u32}, {GDT_Int32, StoredType::i32},  {GDT_Float32, StoredType::f32}};

constexpr std::pair<std::string_view, std::string_view> formatNames[] = {
    {"GTiff", "GeoTIFF"}, {"SRTMHGT", "SRTM HGT"}, {"EHdr", "Esri BIL"}, {"HFA", "ERDAS Imagine"}, {"GSAG", "Surfer"},
    {"GSBG", "Surfer"},   {"GS7BG", "Surfer"},     {"netCDF", "NetCDF"}, {"AAIGrid", "Esri ASCII"}};

std::optional<Georeference> georeferenceOf(GDALDataset& dataset) {
  Georeference place;
  if (dataset.GetGeoTransform(place.transform.terms.data()) != CE_None || place.transform == Affine{})
    return std::nullopt;
  if (const OGRSpatialReference* reference = dataset.GetSpatialRef()) place.crs = crsOf(*reference);
  return place;
}

class GdalReader final : public BlockReader {
 public:
  GdalReader(const fs::path& path, const std::string& variable, int bandNumber)
      : path_(path), datasets_([=] { return openDataset(path, variable); }) {
    header_.band = bandNumber;
    datasets_.lend([&](GDALDataset& dataset) { describe(dataset); });
  }

  const Storage& storage() const { return storage_; }
  bool hasMask() const { return hasMask_; }
  const std::vector<GisPiece>& pieces() const { return pieces_; }

 private:
  void describe(GDALDataset& dataset) {
    const std::string driver = dataset.GetDriverName();
    const auto* named = std::ranges::find(formatNames, driver, &std::pair<std::string_view, std::string_view>::first);
    header_.format = named == std::end(formatNames) ? driver : named->second;
    header_.size = checkedSize(path_, dataset.GetRasterXSize(), dataset.GetRasterYSize());
    header_.georeference = georeferenceOf(dataset);
    if (driver == "netCDF") placeByAxes(path_, dataset, header_);
    if (driver == "VRT" && header_.band == 1) pieces_ = plainPiecesOf(dataset, path_);
    if (driver == "ENVI") checkLength(dataset);
    if (!header_.georeference && (dataset.GetGCPCount() > 0 || dataset.GetMetadata("GEOLOCATION") != nullptr)) {
      header_.assumptions.emplace_back(
          "it is placed only by control points, which are not used; gdalwarp makes a grid of it");
    }
    chooseBands(dataset);
    GDALRasterBand& band = *dataset.GetRasterBand(header_.band);
    describeStorage(band);
    if (driver != "GTiff" && driver != "VRT") header_.kind = RasterKind::measured;

    int blockColumns = 0;
    band.GetBlockSize(&blockColumns, &header_.blockRows);
    // A VRT's own blocks would cut those of its sources, and each part would decode them again.
    if (driver == "VRT") header_.blockRows = 512;
    header_.blockRows = std::clamp(header_.blockRows, 1, header_.size.height);
    // The others read whole rows, or hold a lock while they read.
    const bool parallel = driver == "GTiff" || driver == "HFA" || driver == "VRT";
    pieceColumns_ = parallel ? roundUp(1024, std::max(blockColumns, 1)) : header_.size.width;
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
    if (header_.band == 1 && std::cmp_greater(count, bands_.size()))
      header_.assumptions.push_back(
          fmt::format("the first of its {} bands is read; a stack file's band chooses", count));
    hasMask_ = dataset.GetRasterBand(1)->GetMaskFlags() == GMF_PER_DATASET;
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
    const double unit = settleUnit(header_, band.GetUnitType());
    storage_.scale = band.GetScale() * unit;
    storage_.offset = band.GetOffset() * unit;
    storage_.describeIn(header_);
    if (hasMask_) header_.holdFloats();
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
      datasets_.lend([&](GDALDataset& dataset) {
        for (std::size_t i = 0; i < piece.size(); ++i)
          readPiece(*dataset.GetRasterBand(bands_[i]), left, firstRow, piece[i]);
        if (hasMask_) applyMask(*dataset.GetRasterBand(1)->GetMaskBand(), left, firstRow, piece[0]);
      });
    });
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
  Pool<GDALDatasetUniquePtr> datasets_;
  std::vector<int> bands_;
  std::vector<GisPiece> pieces_;
  Storage storage_;
  GDALDataType transferType_ = GDT_Unknown;
  bool hasMask_ = false;
  int pieceColumns_ = 0;
};

}  // namespace

GisRaster openRaster(const fs::path& path, const std::string& variable, int band) {
  auto reader = std::make_unique<GdalReader>(path, variable, band);
  GisRaster raster{.storage = reader->storage(), .hasMask = reader->hasMask(), .pieces = reader->pieces()};
  raster.reader = std::move(reader);
  return raster;
}

}  // namespace heightstack::gdal
