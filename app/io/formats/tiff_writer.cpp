#include <algorithm>

#include "app/gis/common_crs_keys.hpp"
#include "app/io/formats/deflate.hpp"
#include "app/io/formats/tiff.hpp"
#include "app/io/formats/tiff_handle.hpp"
#include "app/support/in_order.hpp"

namespace heightstack {
namespace {

using enum GeoTag;

TIFFFieldInfo geoField(GeoTag tag, TIFFDataType type) {
  static char name[] = "GeoTIFF";
  return {static_cast<std::uint32_t>(tag),
          TIFF_VARIABLE,
          TIFF_VARIABLE,
          type,
          FIELD_CUSTOM,
          1,
          static_cast<unsigned char>(type != TIFF_ASCII),
          name};
}

/// A GeoTIFF with all its tags but those of its strips or tiles.
class TiffOutput {
 protected:
  TiffOutput(OutputFile& file, const OutputHeader& header)
      : tiff_(file, header.size.cells() * bytesOf(header.type) > 3'700'000'000) {
    const bool isFloat = header.type == SampleType::f32;
    set(TIFFTAG_IMAGEWIDTH, header.size.width);
    set(TIFFTAG_IMAGELENGTH, header.size.height);
    set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytesOf(header.type)));
    set(TIFFTAG_SAMPLEFORMAT, isFloat ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (header.compresses) set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    if (header.compresses && isFloat) set(TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
    place(header.place, file.path());
    if (header.holdsHeights) set(metadata, ("<GDALMetadata>" + std::string(metresItem) + "</GDALMetadata>").c_str());
  }

  /// A row of floats becomes every sample's most significant byte, then every sample's next, and so on, as differences.
  static Buffer<std::uint8_t> predicted(const Rows& rows) {
    const std::size_t width = rows.size.width;
    Buffer<std::uint8_t> bytes(cpuBackend(), rows.size.height * rows.rowBytes());
    std::vector<std::uint8_t> bytePlanes(rows.rowBytes());
    for (int y = 0; y < rows.size.height; ++y) {
      std::uint8_t* target = bytes.data() + y * rows.rowBytes();
      if (rows.type != SampleType::f32) {
        std::copy_n(rows.row<std::uint8_t>(y), rows.rowBytes(), target);
        continue;
      }
      for (int n = 0; n < 4; ++n) {
        std::transform(rows.row<float>(y), rows.row<float>(y) + width, &bytePlanes[n * width],
                       [shift = 24 - 8 * n](float value) {
                         return static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>(value) >> shift);
                       });
      }
      takeDifferences(bytePlanes, 0, target);
    }
    return bytes;
  }

  template <class Tag, class... Values>
  void set(Tag tag, Values... values) {
    tiff_.check(TIFFSetField(tiff_.get(), static_cast<std::uint32_t>(tag), values...) != 0);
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
    if (!place.crs.known()) return;
    const std::optional<GeoKeys> common = keysOfCommonCrs(place.crs);
    const GeoKeys found = common ? *common : gisFor(path, "write a CRS").geoKeysOf(place.crs);
    setList(keyDirectory, found.directory);
    setList(keyDoubles, found.doubles);
    if (!found.text.empty()) set(keyText, found.text.c_str());
  }

  const TiffHandle& tiff() const { return tiff_; }

 private:
  TiffHandle tiff_;
};

class TiledTiff : TiffOutput {
 public:
  TiledTiff(OutputFile& file, const OutputHeader& header, const SparseTiles& tiles) : TiffOutput(file, header) {
    set(TIFFTAG_TILEWIDTH, tiles.side);
    set(TIFFTAG_TILELENGTH, tiles.side);
    set(TIFFTAG_IMAGEDESCRIPTION, tiles.description.c_str());
    // This makes the lists of tiles, also where none is written.
    tiff().check(TIFFWriteCheck(tiff().get(), 1, "tiles") != 0);
    const int across = divideUp(header.size.width, tiles.side);
    makeInOrder(static_cast<int>(tiles.written.size()), [&](int index) {
      const Cell tile = tiles.written[index];
      const Raster samples({tiles.side, tiles.side}, header.type);
      tiles.fill(tile, samples.rows());
      return [this, number = tile.row * across + tile.column,
              bytes = deflate(predicted(samples.rows()).span(), Deflated::zlib)] {
        tiff().check(TIFFWriteRawTile(tiff().get(), number, const_cast<std::byte*>(bytes.data()), std::ssize(bytes)) ==
                     std::ssize(bytes));
      };
    });
    tiff().check(TIFFFlush(tiff().get()) != 0);
  }
};

class TiffWriter final : public RasterWriter, TiffOutput {
 public:
  TiffWriter(OutputFile& file, const OutputHeader& header)
      : TiffOutput(file, header),
        size_(header.size),
        compresses_(header.compresses),
        stripRows_(std::min(compresses_ ? 16 : rowsPerBand(size_.width * bytesOf(header.type)), size_.height)) {
    set(TIFFTAG_ROWSPERSTRIP, stripRows_);
    set(nodata, header.type == SampleType::f32 ? "nan" : "0");
  }

  int rowsAtOnce() const override { return compresses_ ? stripRows_ : 1; }

  void write(const Rows& rows) override {
    compresses_ ? writeCompressed(rows) : writePlain(rows);
    if (nextRow_ == size_.height) tiff().check(TIFFFlush(tiff().get()) != 0);
  }

 private:
  // libtiff appends to a strip that is written more than once.
  void append(std::span<const std::byte> bytes, int rowCount) {
    tiff().check(TIFFWriteRawStrip(tiff().get(), nextRow_ / stripRows_, const_cast<std::byte*>(bytes.data()),
                                   std::ssize(bytes)) == std::ssize(bytes));
    nextRow_ += rowCount;
  }

  void writePlain(const Rows& rows) {
    for (int y = 0, count = 0; y < rows.size.height; y += count) {
      count = rows.pitch == rows.rowBytes() ? std::min(stripRows_ - nextRow_ % stripRows_, rows.size.height - y) : 1;
      append({rows.row(y), count * rows.rowBytes()}, count);
    }
  }

  void writeCompressed(const Rows& rows) {
    makeInOrder(divideUp(rows.size.height, stripRows_), [&](int strip) {
      const Rows band = rows.band(strip * stripRows_, std::min(stripRows_, rows.size.height - strip * stripRows_));
      return [this, count = band.size.height, deflated = deflate(predicted(band).span(), Deflated::zlib)] {
        append(deflated, count);
      };
    });
  }

  Size size_;
  bool compresses_;
  int stripRows_;
  int nextRow_ = 0;
};

}  // namespace

WriterPointer openTiffWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<TiffWriter>(file, header);
}

void writeTiledTiff(OutputFile& file, OutputHeader header, const SparseTiles& tiles) {
  header.compresses = true;
  const TiledTiff written(file, header, tiles);
}

std::string descriptionOfTiff(const std::filesystem::path& path) {
  const InputFile file(path);
  const TiffHandle tiff(file);
  const char* text = nullptr;
  return TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &text) != 0 && text != nullptr ? text : "";
}

}  // namespace heightstack
