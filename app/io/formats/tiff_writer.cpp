#include <algorithm>

#include "app/gis/gis.hpp"
#include "app/io/formats/tiff.hpp"
#include "app/io/formats/tiff_handle.hpp"

namespace heightstack {
namespace {

enum GeoTag : std::uint16_t {
  pixelScale = 33550,
  tiePoint = 33922,
  keyDirectory = 34735,
  keyDoubles = 34736,
  keyText = 34737,
  metadata = 42112,
  nodata = 42113
};

TIFFFieldInfo geoField(GeoTag tag, TIFFDataType type) {
  static char name[] = "GeoTIFF";
  return {tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, static_cast<unsigned char>(type != TIFF_ASCII),
          name};
}

class TiffWriter final : public RasterWriter {
 public:
  TiffWriter(OutputFile& file, const OutputHeader& header)
      : tiff_(file, header.size.cells() * sizeof(float) > 4'000'000'000),
        size_(header.size),
        stripRows_(std::min(rowsPerBand(size_.width * sizeof(float)), size_.height)) {
    set(TIFFTAG_IMAGEWIDTH, size_.width);
    set(TIFFTAG_IMAGELENGTH, size_.height);
    set(TIFFTAG_BITSPERSAMPLE, 32);
    set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, stripRows_);
    place(header.place, file.path());
  }

  // libtiff appends to a strip that is written more than once.
  void write(const Rows& rows) override {
    for (int y = 0; y < rows.size.height;) {
      const int count =
          rows.pitch == rows.rowBytes() ? std::min(stripRows_ - nextRow_ % stripRows_, rows.size.height - y) : 1;
      const auto bytes = static_cast<tmsize_t>(count * rows.rowBytes());
      tiff_.check(TIFFWriteRawStrip(tiff_.get(), nextRow_ / stripRows_, rows.row(y), bytes) == bytes);
      y += count;
      nextRow_ += count;
    }
    if (nextRow_ == size_.height) tiff_.check(TIFFFlush(tiff_.get()) != 0);
  }

 private:
  template <class... Values>
  void set(std::uint32_t tag, Values... values) {
    tiff_.check(TIFFSetField(tiff_.get(), tag, values...) != 0);
  }

  template <class Values>
  void setList(GeoTag tag, const Values& values) {
    if (!values.empty()) set(tag, static_cast<int>(values.size()), values.data());
  }

  void place(const Georeference& place, const std::filesystem::path& path) {
    const TIFFFieldInfo fields[] = {geoField(pixelScale, TIFF_DOUBLE),  geoField(tiePoint, TIFF_DOUBLE),
                                    geoField(keyDirectory, TIFF_SHORT), geoField(keyDoubles, TIFF_DOUBLE),
                                    geoField(keyText, TIFF_ASCII),      geoField(metadata, TIFF_ASCII),
                                    geoField(nodata, TIFF_ASCII)};
    TIFFMergeFieldInfo(tiff_.get(), fields, std::size(fields));
    const Point corner = place.transform({0, 0});
    setList(pixelScale, std::array{place.transform.cellWidth(), place.transform.cellHeight(), 0.0});
    setList(tiePoint, std::array{0.0, 0.0, 0.0, corner.x, corner.y, 0.0});
    set(nodata, "nan");
    set(metadata, R"(<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">metre</Item></GDALMetadata>)");
    if (!place.crs.known()) return;
    // Version 1.1.0 with three keys: the model is geographic, a pixel is an area, and the system is EPSG:4326.
    const GeoKeys degrees{{1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326}};
    const GeoKeys keys = place.crs == wgs84() ? degrees : gisFor(path, "write a CRS").geoKeysOf(place.crs);
    setList(keyDirectory, keys.directory);
    setList(keyDoubles, keys.doubles);
    if (!keys.text.empty()) set(keyText, keys.text.c_str());
  }

  TiffHandle tiff_;
  Size size_;
  int stripRows_;
  int nextRow_ = 0;
};

}  // namespace

WriterPointer openTiffWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<TiffWriter>(file, header);
}

}  // namespace heightstack
