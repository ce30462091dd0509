// Bands of rows are deflated apart, on all cores, and joined into one stream.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "app/io/formats/byte_order.hpp"
#include "app/io/formats/deflate.hpp"
#include "app/io/formats/png.hpp"
#include "app/io/formats/png_chunks.hpp"
#include "app/io/formats/png_filters.hpp"
#include "app/io/picture.hpp"
#include "app/support/in_order.hpp"

namespace heightstack {
namespace {

/// Takes rows of `channels` interleaved samples.
class PngWriter final : public RasterWriter {
 public:
  PngWriter(ByteSink sink, Size size, SampleType type, int channels)
      : sink_(std::move(sink)),
        rowsLeft_(size.height),
        pixelBytes_(channels * static_cast<int>(bytesOf(type))),
        lastRow_(margin + static_cast<std::size_t>(size.width) * pixelBytes_) {
    constexpr int hasColour = 2;
    constexpr int hasAlpha = 4;
    std::array<std::byte, 13> fields{};
    std::ranges::copy(bigEndianBytes(size.width), fields.begin());
    std::ranges::copy(bigEndianBytes(size.height), fields.begin() + 4);
    fields[8] = static_cast<std::byte>(8 * bytesOf(type));
    fields[9] = static_cast<std::byte>((channels >= 3 ? hasColour : 0) | (channels == 4 ? hasAlpha : 0));
    sink_(std::as_bytes(std::span(pngSignature)));
    writePngChunk(sink_, "IHDR", fields);
    constexpr std::byte zlibHeader[] = {std::byte{0x78}, std::byte{0x01}};
    writePngChunk(sink_, "IDAT", zlibHeader);
  }

  int rowsAtOnce() const override { return rowsPerBand(lastRow_.size() - margin); }

  void write(const Rows& rows) override {
    const int bandRows = rowsAtOnce();
    makeInOrder(divideUp(rows.size.height, bandRows), [&](int band) {
      const int first = band * bandRows;
      const int end = std::min(first + bandRows, rows.size.height);
      const Method method = methodFor(rows, first, end);
      const auto filtered = std::make_shared<Buffer<std::uint8_t>>(filter(rows, first, end, method.filter));
      const bool isLast = end == rowsLeft_;
      return
          [this, filtered,
           deflated = method.searchesHard ? deflateRepetitive(filtered->span(), isLast)
                                          : deflate(filtered->span(), isLast ? Deflated::lastPart : Deflated::part)] {
            adler_ = isal_adler32(adler_, filtered->data(), filtered->size());
            writePngChunk(sink_, "IDAT", deflated);
          };
    });

    takeRow(rows, rows.size.height - 1, lastRow_);
    rowsLeft_ -= rows.size.height;
    if (rowsLeft_ > 0) return;
    writePngChunk(sink_, "IDAT", bigEndianBytes(adler_));
    writePngChunk(sink_, "IEND", {});
  }

 private:
  /// Zeros that stand for the pixel before a row's first.
  static constexpr std::size_t margin = 8;

  static void takeRow(const Rows& rows, int index, std::vector<std::uint8_t>& row) {
    std::memcpy(&row[margin], rows.row(index), rows.rowBytes());
    swapBytes({reinterpret_cast<std::byte*>(&row[margin]), {rows.size.width, 1}, rows.type});
  }

  struct Method {
    std::uint8_t filter;
    bool searchesHard;
  };

  /// Chooses by compressing a few rows from the middle. Paeth suits rough ground, but on smooth ground it breaks up
  /// runs that Up keeps.
  Method methodFor(const Rows& rows, int first, int end) const {
    const int middle = (first + end) / 2;
    const auto shareLeftBy = [&](std::uint8_t kind) {
      const Buffer<std::uint8_t> filtered = filter(rows, middle, middle + divideUp(end - middle, 12), kind);
      return static_cast<double>(deflate(filtered.span(), Deflated::part).size()) / filtered.size();
    };
    const double up = shareLeftBy(upFilter);
    const double paeth = shareLeftBy(paethFilter);
    // ISA-L's quick search compresses repetitive rows worse than libpng does, unless the Up filter has made up for
    // that.
    return {up < paeth ? upFilter : paethFilter, std::min(up, paeth) < 0.4 && up > 0.89 * paeth};
  }

  Buffer<std::uint8_t> filter(const Rows& rows, int first, int end, std::uint8_t kind) const {
    Buffer<std::uint8_t> filtered(cpuBackend(), (end - first) * (1 + rows.rowBytes()));
    std::vector<std::uint8_t> above = lastRow_;
    std::vector<std::uint8_t> row(above.size());
    if (first > 0) takeRow(rows, first - 1, above);
    std::uint8_t* target = filtered.data();
    for (int y = first; y < end; ++y, target += 1 + rows.rowBytes()) {
      takeRow(rows, y, row);
      target[0] = kind;
      if (kind == paethFilter) {
        applyPaethFilter(&row[margin], &above[margin], rows.rowBytes(), pixelBytes_, target + 1);
      } else {
        std::transform(row.begin() + margin, row.end(), &above[margin], target + 1, std::minus());
      }
      std::swap(row, above);
    }
    return filtered;
  }

  ByteSink sink_;
  int rowsLeft_;
  int pixelBytes_;
  std::vector<std::uint8_t> lastRow_;
  std::uint32_t adler_ = 1;
};

ByteSink sinkOf(OutputFile& file) {
  return [&file](std::span<const std::byte> bytes) { file.write(bytes); };
}

}  // namespace

WriterPointer openPngWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<PngWriter>(sinkOf(file), header.size, header.type, header.channels);
}

void writePng(const Picture& picture, OutputFile& file) {
  PngWriter(sinkOf(file), picture.size(), SampleType::u8, Picture::channels).write(picture.bytes());
}

std::vector<std::byte> pngOf(Size size, const std::function<Piece(Rect)>& rgbOf) {
  std::vector<std::byte> bytes;
  PngWriter writer([&](std::span<const std::byte> more) { bytes.append_range(more); }, size, SampleType::u8,
                   Picture::channels);
  forEachBand(Rect::of(size), 16 * writer.rowsAtOnce(), [&](Rect band) { writer.write(rgbOf(band).rows); });
  return bytes;
}

}  // namespace heightstack
