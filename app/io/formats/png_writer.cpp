// Bands of rows are deflated apart, on all cores, and joined into one stream.
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include "app/io/formats/byte_order.hpp"
#include "app/io/formats/png.hpp"
#include "app/io/formats/png_chunks.hpp"
#include "app/io/formats/png_filters.hpp"
#include "app/io/picture.hpp"

namespace heightstack {
namespace {

/// Ends on a byte boundary, so that the next band's blocks can follow.
std::vector<std::byte> deflate(std::span<std::uint8_t> bytes, bool isLast) {
  const Buffer<std::uint8_t> scratch(cpuBackend(), ISAL_DEF_LVL1_DEFAULT);
  std::vector<std::byte> deflated(bytes.size() + bytes.size() / 8 + 1024);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->flush = isLast ? NO_FLUSH : FULL_FLUSH;
  stream->end_of_stream = isLast ? 1 : 0;
  stream->next_in = bytes.data();
  stream->avail_in = bytes.size();
  stream->next_out = reinterpret_cast<std::uint8_t*>(deflated.data());
  stream->avail_out = deflated.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK)
    throw std::runtime_error("ISA-L could not compress a PNG's rows");
  deflated.resize(stream->total_out);
  return deflated;
}

/// Takes rows of `channels` interleaved samples.
class PngWriter final : public RasterWriter {
 public:
  PngWriter(OutputFile& file, Size size, SampleType type, int channels)
      : file_(&file),
        rowsLeft_(size.height),
        pixelBytes_(channels * static_cast<int>(bytesOf(type))),
        lastRow_(margin + static_cast<std::size_t>(size.width) * pixelBytes_) {
    std::array<std::byte, 13> fields{};
    std::ranges::copy(bigEndianBytes(size.width), fields.begin());
    std::ranges::copy(bigEndianBytes(size.height), fields.begin() + 4);
    fields[8] = static_cast<std::byte>(8 * bytesOf(type));
    fields[9] = static_cast<std::byte>(channels == 3 ? 2 : 0);
    file.write(pngSignature);
    writePngChunk(file, "IHDR", fields);
    constexpr std::byte zlibHeader[] = {std::byte{0x78}, std::byte{0x01}};
    writePngChunk(file, "IDAT", zlibHeader);
  }

  void write(const Rows& rows) override {
    const int bandRows = rowsPerBand(rows.rowBytes());
    int next = 0;
    const auto deal = [&](tbb::flow_control& control) {
      if (next >= rows.size.height) control.stop();
      return std::exchange(next, next + bandRows);
    };
    const auto compress = [&](int first) {
      const int end = std::min(first + bandRows, rows.size.height);
      auto band = std::make_shared<Band>(Band{filter(rows, first, end)});
      band->deflated = deflate(band->filtered.span(), end == rowsLeft_);
      return band;
    };
    const auto append = [&](const std::shared_ptr<Band>& band) {
      adler_ = isal_adler32(adler_, band->filtered.data(), band->filtered.size());
      writePngChunk(*file_, "IDAT", band->deflated);
    };
    tbb::parallel_pipeline(
        2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
        tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, deal) &
            tbb::make_filter<int, std::shared_ptr<Band>>(tbb::filter_mode::parallel, compress) &
            tbb::make_filter<std::shared_ptr<Band>, void>(tbb::filter_mode::serial_in_order, append));

    takeRow(rows, rows.size.height - 1, lastRow_);
    rowsLeft_ -= rows.size.height;
    if (rowsLeft_ > 0) return;
    writePngChunk(*file_, "IDAT", bigEndianBytes(adler_));
    writePngChunk(*file_, "IEND", {});
  }

 private:
  struct Band {
    Buffer<std::uint8_t> filtered;
    std::vector<std::byte> deflated;
  };

  /// Zeros that stand for the pixel before a row's first.
  static constexpr std::size_t margin = 8;

  static void takeRow(const Rows& rows, int index, std::vector<std::uint8_t>& row) {
    std::memcpy(&row[margin], rows.row(index), rows.rowBytes());
    swapBytes({reinterpret_cast<std::byte*>(&row[margin]), {rows.size.width, 1}, rows.type});
  }

  Buffer<std::uint8_t> filter(const Rows& rows, int first, int end) const {
    Buffer<std::uint8_t> filtered(cpuBackend(), (end - first) * (1 + rows.rowBytes()));
    std::vector<std::uint8_t> above = lastRow_;
    std::vector<std::uint8_t> row(above.size());
    if (first > 0) takeRow(rows, first - 1, above);
    std::uint8_t* target = filtered.data();
    for (int y = first; y < end; ++y, target += 1 + rows.rowBytes()) {
      takeRow(rows, y, row);
      target[0] = paethFilter;
      applyPaethFilter(&row[margin], &above[margin], rows.rowBytes(), pixelBytes_, target + 1);
      std::swap(row, above);
    }
    return filtered;
  }

  OutputFile* file_;
  int rowsLeft_;
  int pixelBytes_;
  std::vector<std::uint8_t> lastRow_;
  std::uint32_t adler_ = 1;
};

}  // namespace

WriterPointer openPngWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<PngWriter>(file, header.size, SampleType::u16, 1);
}

void writePng(const Picture& picture, OutputFile& file) {
  PngWriter(file, picture.size(), SampleType::u8, Picture::channels).write(picture.bytes());
}

}  // namespace heightstack
