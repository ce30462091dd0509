// Streams the common forms of PNG through ISA-L. Palettes, interlacing, keyed transparency and depths under 8 bits go
// to stb_image, after their checksums are verified, since it verifies none.
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "app/io/formats/byte_order.hpp"
#include "app/io/formats/png.hpp"
#include "app/io/formats/png_chunks.hpp"
#include "app/io/formats/png_filters.hpp"
#include "app/io/formats/stb_reader.hpp"

namespace heightstack {
namespace {

/// Leaves `chunks` at the first chunk of pixels.
RasterHeader readHeader(const InputFile& file, PngChunkReader& chunks) {
  std::array<std::uint8_t, 13> fields{};
  if (chunks.type() != "IHDR" || chunks.remaining() != fields.size()) file.fail("it is damaged: its header is missing");
  chunks.read(std::as_writable_bytes(std::span(fields)));
  bool keyed = false;
  while (chunks.type() != "IDAT") {
    if (chunks.type() == "IEND") file.fail("it is damaged: it has no pixels");
    keyed = keyed || chunks.type() == "tRNS";
    chunks.next();
  }

  const int depth = fields[8];
  const int colourType = fields[9];
  const bool indexed = colourType == 3;
  const bool validType = indexed || (colourType & ~6) == 0;
  if (!validType || !std::has_single_bit(fields[8]) || depth > 16 || fields[10] != 0 || fields[11] != 0 ||
      fields[12] > 1) {
    file.fail("it is damaged: its header describes no form of PNG");
  }
  const SampleType type = depth == 16 ? SampleType::u16 : SampleType::u8;
  RasterHeader header{.format = "PNG",
                      .size = checkedSize(file.path(), numberAt(fields.data(), 4, std::endian::big),
                                          numberAt(&fields[4], 4, std::endian::big)),
                      .type = type,
                      .hasColour = (colourType & 2) != 0,
                      .hasAlpha = (colourType & 4) != 0 || keyed,
                      .streams = depth >= 8 && !indexed && !keyed && fields[12] == 0 && PngUnfilter::isAvailable(),
                      .white = whiteOf(type)};

  constexpr std::size_t bestDeflateRatio = 1032;
  if (header.size.cells() * depth / 8 / bestDeflateRatio > file.size()) {
    file.fail(fmt::format("it is damaged or truncated: {} bytes cannot hold {} x {} pixels", file.size(),
                          header.size.width, header.size.height));
  }
  return header;
}

/// Inflates the filtered rows from the IDAT chunks.
class PixelStream {
 public:
  PixelStream(const InputFile& file, PngChunkReader& chunks)
      : file_(&file), chunks_(&chunks), input_(cpuBackend(), std::min<std::size_t>(file.size(), 128 << 10)) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_ZLIB;
  }

  void read(std::span<std::uint8_t> target) {
    if (inflate(target) < target.size()) file_->fail("it is damaged: it has fewer pixels than its header says");
  }

  /// Reads on to verify the checksums. Some encoders leave a few bytes after the last row, which other readers ignore
  /// too.
  void finish() {
    std::array<std::uint8_t, 4096> spare{};
    if (inflate(spare) == spare.size()) file_->fail("it is damaged: it has more pixels than its header says");
    chunks_->finish();
  }

 private:
  std::size_t inflate(std::span<std::uint8_t> target) {
    state_.next_out = target.data();
    state_.avail_out = target.size();
    while (state_.avail_out > 0 && state_.block_state != ISAL_BLOCK_FINISH) {
      if (state_.avail_in == 0) refill();
      const bool starved = state_.avail_in == 0;
      if (isal_inflate(&state_) != ISAL_DECOMP_OK) file_->fail("it is damaged: its pixels do not decompress");
      if (starved && state_.avail_out > 0 && state_.block_state != ISAL_BLOCK_FINISH) file_->failAsTruncated();
    }
    return target.size() - state_.avail_out;
  }

  /// Joins chunks, which are often of only 8 KiB, since ISA-L is slower near the end of its input.
  void refill() {
    std::size_t filled = 0;
    while (filled < input_.size() && chunks_->type() == "IDAT") {
      filled += chunks_->read(input_.span().subspan(filled));
      if (chunks_->remaining() == 0) chunks_->next();
    }
    state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    state_.avail_in = filled;
  }

  const InputFile* file_;
  PngChunkReader* chunks_;
  Buffer<std::byte> input_;
  inflate_state state_;
};

class PngReader final : public RasterReader {
 public:
  explicit PngReader(InputFile file) : file_(std::move(file)), chunks_(file_) { header_ = readHeader(file_, chunks_); }

  void read(int firstRow, Planes planes) override {
    if (header_.streams) {
      stream(firstRow, planes);
      return;
    }
    if (!stb_) {
      chunks_.finish();
      stb_ = openWithStb(InputFile(file_.path()), header_);
    }
    stb_->read(firstRow, planes);
  }

 private:
  void stream(int firstRow, Planes planes) {
    const int endRow = firstRow + planes[0].size.height;
    for (int row = firstRow; row < endRow;) {
      while (row >= decodedEnd_) decodeMore();
      const int count = std::min(endRow, decodedEnd_) - row;
      for (std::size_t i = 0; i < planes.size(); ++i) {
        channels_[i].copyRows(row - decodedStart_, planes[i].band(row - firstRow, count));
      }
      row += count;
    }
  }

  void decodeMore() {
    const int planeCount = header_.planeCount();
    const std::size_t stride = 1 + planeCount * bytesOf(header_.type) * header_.size.width;
    if (!pixels_) {
      pixels_ = std::make_unique<PixelStream>(file_, chunks_);
      for (int i = 0; i < planeCount; ++i) channels_.emplace_back(header_.size.width, header_.type);
      filtered_ = Buffer<std::uint8_t>(cpuBackend(), stride * std::min(channels_[0].capacity(), header_.size.height));
    }
    const int count = std::min(channels_[0].capacity(), header_.size.height - decodedEnd_);
    pixels_->read(filtered_.span().first(count * stride));
    for (int row = 0; row < count; ++row) {
      if (filtered_.data()[row * stride] > paethFilter) file_.fail("it is damaged: a row has no known filter");
    }
    for (int i = 0; i < planeCount; ++i) channels_[i].unfilter(filtered_.data(), count, planeCount, i);
    decodedStart_ = std::exchange(decodedEnd_, decodedEnd_ + count);
    if (decodedEnd_ == header_.size.height) pixels_->finish();
  }

  InputFile file_;
  PngChunkReader chunks_;
  ReaderPointer stb_;
  std::unique_ptr<PixelStream> pixels_;
  Buffer<std::uint8_t> filtered_;
  std::vector<PngUnfilter> channels_;
  int decodedStart_ = 0;
  int decodedEnd_ = 0;
};

}  // namespace

bool isPng(std::string_view head) { return head.starts_with(pngSignature); }

ReaderPointer openPng(Source source) { return std::make_unique<PngReader>(std::move(source.file)); }

}  // namespace heightstack
