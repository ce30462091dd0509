// Decodes strips and tiles on all cores. GDAL interprets the tags that geotiff.cpp cannot, and decodes rare layouts.
#include <libdeflate.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "app/io/formats/geotiff.hpp"
#include "app/io/formats/tiff.hpp"
#include "app/io/formats/tiff_handle.hpp"
#include "app/io/formats/tiff_predictors.hpp"
#include "app/raster/block_reader.hpp"
#include "app/support/pool.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Describes how a file's samples are cut into strips or tiles.
struct Blocks {
  explicit Blocks(const TiffHandle& tiff)
      : tiled(TIFFIsTiled(tiff.get()) != 0),
        samplesPerPixel(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        separate(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        photometric(tiff.photometric()),
        width(tiff.field<std::uint32_t>(tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH)),
        height(tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                     : std::min(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH))) {
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    inflates = (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) && stride() == 1 &&
               TIFFIsByteSwapped(tiff.get()) == 0;
    if (inflates) predictor = tiff.field<std::uint16_t>(TIFFTAG_PREDICTOR);
    decodable =
        TIFFIsCODECConfigured(compression) != 0 && photometric <= PHOTOMETRIC_RGB && std::max(width, height) <= maxSide;
  }

  std::size_t stride() const { return separate ? 1 : samplesPerPixel; }

  bool tiled;
  int samplesPerPixel;
  bool separate;
  int photometric;
  std::uint32_t width;
  std::uint32_t height;
  /// We inflate and undo the predictor ourselves, since libtiff's predictor is slower than inflating.
  bool inflates = false;
  int predictor = PREDICTOR_NONE;
  bool decodable = false;
};

std::optional<StoredType> storedTypeOf(const TiffHandle& tiff) {
  constexpr std::tuple<int, int, StoredType> types[] = {
      {SAMPLEFORMAT_UINT, 8, StoredType::u8},     {SAMPLEFORMAT_INT, 8, StoredType::i8},
      {SAMPLEFORMAT_UINT, 16, StoredType::u16},   {SAMPLEFORMAT_INT, 16, StoredType::i16},
      {SAMPLEFORMAT_UINT, 32, StoredType::u32},   {SAMPLEFORMAT_INT, 32, StoredType::i32},
      {SAMPLEFORMAT_IEEEFP, 32, StoredType::f32}, {SAMPLEFORMAT_IEEEFP, 64, StoredType::f64}};
  for (const auto& [format, bits, type] : types) {
    if (std::cmp_equal(tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), format) &&
        std::cmp_equal(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), bits))
      return type;
  }
  return std::nullopt;
}

RasterHeader plainHeaderOf(const TiffHandle& tiff, const Blocks& blocks, const fs::path& path) {
  std::uint16_t extraCount = 0;
  const std::uint16_t* extras = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extraCount, &extras);
  return {.format = "TIFF",
          .size = checkedSize(path, tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                              tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
          .hasColour = blocks.photometric == PHOTOMETRIC_RGB && blocks.samplesPerPixel >= 3,
          .hasAlpha = extraCount > 0 && blocks.samplesPerPixel > 1 && extras[extraCount - 1] != EXTRASAMPLE_UNSPECIFIED,
          .isPremultiplied = extraCount > 0 && extras[extraCount - 1] == EXTRASAMPLE_ASSOCALPHA,
          .alphaMayBeNarrower = true};
}

/// Uninitialised bytes that only grow. They come from the heap, since a worker thread may end after the CPU back end,
/// which would have to free a Buffer, has been destroyed.
class ScratchBytes {
 public:
  std::byte* atLeast(std::size_t bytes) {
    if (size_ < bytes) {
      data_ = std::make_unique_for_overwrite<std::byte[]>(bytes + bytes / 8);
      size_ = bytes + bytes / 8;
    }
    return data_.get();
  }

 private:
  std::unique_ptr<std::byte[]> data_;
  std::size_t size_ = 0;
};

/// Each thread has one set of these for all files, since thousands of files may be open.
struct DecodeBuffers {
  ScratchBytes packed, unpacked, row;
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater{libdeflate_alloc_decompressor(),
                                                                                        libdeflate_free_decompressor};
};

/// A larger block has buffers of its own.
constexpr std::size_t largestSharedBlock = 1 << 20;

struct Decoder {
  const TiffHandle& tiff;
  DecodeBuffers& buffers;
};

class TiffReader final : public BlockReader {
 public:
  TiffReader(InputFile file, RasterHeader header, const Storage& storage, const Blocks& blocks)
      : file_(std::move(file)),
        storage_(storage),
        blocks_(blocks),
        handles_([this] { return std::make_unique<TiffHandle>(file_); }) {
    header_ = std::move(header);
    header_.blockRows = std::min(static_cast<int>(blocks.height), header_.size.height);
    constexpr std::size_t largestBlock = std::size_t{4} << 30;
    if (blockPitch() * header_.blockRows > largestBlock)
      file_.fail("its strips or tiles are over 4 GiB; save it in tiles");
    const auto decoders = std::min<std::size_t>(
        tbb::this_task_arena::max_concurrency(),
        divideUp<std::size_t>(header_.size.width, blocks.width) * (bandRowsOf(header_) / header_.blockRows));
    header_.workingBytes = blockBytes() > largestSharedBlock ? decoders * 2 * blockBytes() : 0;
  }

 private:
  std::size_t blockPitch() const { return blocks_.width * blocks_.stride() * bytesOf(storage_.type); }
  std::size_t blockBytes() const { return blocks_.height * blockPitch(); }

  void readBlocks(int firstRow, Planes planes) override {
    const Size size = planes[0].size;
    const int columns = static_cast<int>(blocks_.width);
    const Rect wanted = wantedOf(planes);
    const int first = wanted.left / columns;
    const int across = divideUp(wanted.right, columns) - first;
    tbb::parallel_for(0, across * divideUp(size.height, header_.blockRows), [&](int i) {
      const int left = (first + i % across) * columns;
      const int top = i / across * header_.blockRows;
      const std::vector<Rows> target = partOf(
          planes, {left, top, std::min(left + columns, size.width), std::min(top + header_.blockRows, size.height)});
      thread_local DecodeBuffers shared;
      std::optional<DecodeBuffers> own;
      DecodeBuffers& buffers = blockBytes() > largestSharedBlock ? own.emplace() : shared;
      handles_.lend([&](const TiffHandle& tiff) { readBlock({tiff, buffers}, left, firstRow + top, target); });
    });
  }

  void readBlock(Decoder decoder, int left, int top, Planes target) const {
    const std::size_t sampleBytes = bytesOf(storage_.type);
    std::byte* block = nullptr;
    for (std::size_t plane = 0; plane < target.size(); ++plane) {
      const auto channel = static_cast<std::uint16_t>(
          header_.hasAlpha && plane + 1 == target.size() ? blocks_.samplesPerPixel - 1 : plane);
      if (plane == 0 || blocks_.separate)
        block = decode(decoder, left, top, blocks_.separate ? channel : 0, target[0].size.height);
      for (int y = 0; y < target[0].size.height; ++y) {
        const Rows row = target[plane].band(y, 1);
        if (block == nullptr) {
          fillAbsent(row);
          continue;
        }
        storage_.convert(
            unpredicted(decoder, block + y * blockPitch()) + (blocks_.separate ? 0 : channel * sampleBytes),
            blocks_.stride(), row);
        if (plane == 0 && blocks_.photometric == PHOTOMETRIC_MINISWHITE && header_.kind == RasterKind::image)
          invert(row);
      }
    }
  }

  /// Returns null for a block that a sparse file leaves out.
  std::byte* decode(Decoder decoder, int left, int top, std::uint16_t channel, int rows) const {
    TIFF* tiff = decoder.tiff.get();
    const std::uint32_t index =
        blocks_.tiled ? TIFFComputeTile(tiff, left, top, 0, channel) : TIFFComputeStrip(tiff, top, channel);
    int damaged = 0;
    const std::uint64_t packedBytes = TIFFGetStrileByteCountWithErr(tiff, index, &damaged);
    decoder.tiff.check(damaged == 0);
    if (packedBytes == 0) return nullptr;
    if (packedBytes > file_.size()) file_.failAsTruncated();
    const std::size_t needed = rows * blockPitch();
    if (blocks_.inflates) return inflate(decoder, TIFFGetStrileOffset(tiff, index), packedBytes, needed);
    std::byte* block = decoder.buffers.unpacked.atLeast(needed);
    const auto bytes = static_cast<tmsize_t>(needed);
    decoder.tiff.check((blocks_.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, block, bytes) ==
                       bytes);
    return block;
  }

  std::byte* inflate(Decoder decoder, std::uint64_t offset, std::size_t packedBytes, std::size_t needed) const {
    std::byte* packed = decoder.buffers.packed.atLeast(packedBytes);
    if (file_.readAt(offset, {packed, packedBytes}) < packedBytes) file_.failAsTruncated();
    const std::size_t whole = blockBytes();
    std::byte* block = decoder.buffers.unpacked.atLeast(whole);
    std::size_t inflated = 0;
    if (libdeflate_zlib_decompress(decoder.buffers.inflater.get(), packed, packedBytes, block, whole, &inflated) !=
            LIBDEFLATE_SUCCESS ||
        inflated < needed) {
      file_.fail("it is damaged: its pixels do not decompress");
    }
    return block;
  }

  const std::byte* unpredicted(Decoder decoder, std::byte* row) const {
    if (blocks_.predictor == PREDICTOR_HORIZONTAL) undoDifferences(row, blocks_.width, bytesOf(storage_.type));
    if (blocks_.predictor != PREDICTOR_FLOATINGPOINT) return row;
    std::byte* floats = decoder.buffers.row.atLeast(blockPitch());
    undoFloatDifferences(row, blocks_.width, bytesOf(storage_.type), floats);
    return floats;
  }

  /// Fills a row of a missing block as GDAL does, with the nodata value if there is one, and otherwise with zero.
  void fillAbsent(const Rows& row) const {
    const float nodata = header_.type == SampleType::f32 ? voidHeight : header_.meaning.voidCode.value_or(0);
    const float value = storage_.nodata ? nodata : int16Bias * static_cast<float>(header_.biased);
    withSampleType(row.type, [&]<class Sample>(Sample) {
      std::fill_n(row.row<Sample>(0), row.size.width, static_cast<Sample>(value));
    });
  }

  void invert(const Rows& row) const {
    withSampleType(row.type, [&]<class Sample>(Sample) {
      for (Sample& sample : std::span(row.row<Sample>(0), row.size.width))
        sample = static_cast<Sample>(header_.white - sample);
    });
  }

  InputFile file_;
  Storage storage_;
  Blocks blocks_;
  Pool<std::unique_ptr<TiffHandle>> handles_;
};

}  // namespace

bool isTiff(std::string_view head) {
  using namespace std::string_view_literals;
  return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                             [&](std::string_view signature) { return head.starts_with(signature); });
}

ReaderPointer openTiffAs(const fs::path& path, RasterHeader header, const Storage& storage) {
  if (std::error_code absent; !is_regular_file(path, absent)) return nullptr;
  InputFile file(path);
  if (!isTiff(file.head(4))) return nullptr;
  auto tiff = std::make_unique<TiffHandle>(file);
  const Blocks blocks(*tiff);
  if (!blocks.decodable || storedTypeOf(*tiff) != storage.type ||
      plainHeaderOf(*tiff, blocks, path).size != header.size)
    return nullptr;
  tiff.reset();
  return std::make_unique<TiffReader>(std::move(file), std::move(header), storage, blocks);
}

ReaderPointer openTiff(Source source) {
  const fs::path path = source.file.path();
  auto tiff = std::make_unique<TiffHandle>(source.file);
  const Blocks blocks(*tiff);
  const std::optional<StoredType> type =
      blocks.decodable && source.hints.band == 1 ? storedTypeOf(*tiff) : std::nullopt;
  RasterHeader header = plainHeaderOf(*tiff, blocks, path);
  Storage storage{type.value_or(StoredType::u8)};
  const bool isBare = type && !hasGeoMetadata(*tiff, path);
  const std::optional<PlainGeoTags> tags = type ? PlainGeoTags::of(*tiff, path) : std::nullopt;
  if (isBare) {
    storage.describeIn(header);
  } else if (!tags || !tags->describe(header, storage)) {
    GisRaster raster =
        gisFor(path, type ? "read GeoTIFF" : "read this form of TIFF").open({.path = path, .band = source.hints.band});
    if (!type || raster.hasMask || raster.reader->header().size != header.size) return std::move(raster.reader);
    // Older GDAL marked the alpha of its GeoTIFFs as premultiplied, though it never multiplied by it.
    const bool isPremultiplied = header.isPremultiplied && !raster.reader->header().georeference;
    header = raster.reader->header();
    header.isPremultiplied = isPremultiplied;
    storage = {storage.type, raster.storage.nodata, raster.storage.scale, raster.storage.offset};
    if (tags) tags->addToCache(header, storage);
  }
  tiff.reset();
  return std::make_unique<TiffReader>(std::move(source.file), std::move(header), storage, blocks);
}

}  // namespace heightstack
