// Reads run-length BMP, which stb_image refuses, and 8-bit BMP, on which stb_image takes twice as long. stb_image reads
// the rest.
#include "app/io/formats/bmp.hpp"

#include <algorithm>
#include <utility>

#include "app/io/formats/byte_order.hpp"
#include "app/io/formats/stb_reader.hpp"

namespace heightstack {
namespace {

constexpr std::size_t fileHeaderBytes = 14;
constexpr std::size_t infoHeaderBytes = 40;

std::uint32_t fieldOf(std::string_view head, std::size_t at) { return numberAt(&head[at], 4, std::endian::little); }

/// Expands runs into palette indices, south row first. Pixels that the runs jump over keep index 0.
class RunDecoder {
 public:
  RunDecoder(InputFile& file, std::size_t start, int bits, const Rows& indices)
      : file_(&file), bytes_(file.head(file.size())), at_(start), bits_(bits), indices_(indices) {}

  void decode() {
    while (y_ < indices_.size.height && (x_ < indices_.size.width || y_ + 1 < indices_.size.height)) {
      const int count = next();
      const int code = next();
      if (count > 0) {
        for (int i = 0; i < count; ++i) put(code, i);
      } else if (code == 0) {
        x_ = 0;
        ++y_;
      } else if (code == 1) {
        return;
      } else if (code == 2) {
        x_ += next();
        y_ += next();
      } else {
        copyLiterally(code);
      }
    }
  }

 private:
  int next() {
    if (at_ >= bytes_.size()) file_->failAsTruncated();
    return static_cast<std::uint8_t>(bytes_[at_++]);
  }

  /// Writes pixel i of a run of this byte. Some writers pad rows with pixels past their end.
  void put(int byte, int i) {
    const int index = bits_ == 8 ? byte : byte >> (i % 2 == 0 ? 4 : 0) & 0xf;
    if (x_ < indices_.size.width) indices_.row<std::uint8_t>(y_)[x_++] = static_cast<std::uint8_t>(index);
  }

  void copyLiterally(int count) {
    for (int i = 0, byte = 0; i < count; ++i) put(bits_ == 8 || i % 2 == 0 ? byte = next() : byte, i);
    at_ += divideUp(count * bits_, 8) % 2;
  }

  InputFile* file_;
  std::string bytes_;
  std::size_t at_;
  int bits_;
  Rows indices_;
  std::int64_t x_ = 0;
  int y_ = 0;
};

class PaletteReader final : public RasterReader {
 public:
  PaletteReader(InputFile file, std::string_view head)
      : file_(std::move(file)), pixelsAt_(fieldOf(head, 10)), compression_(fieldOf(head, 30)) {
    const Size size = checkedSize(file_.path(), static_cast<std::int32_t>(fieldOf(head, 18)),
                                  static_cast<std::int32_t>(fieldOf(head, 22)));
    const std::size_t paletteAt = fileHeaderBytes + fieldOf(head, 14);
    // Two bytes make a run of 255 at most.
    if (pixelsAt_ <= paletteAt || size.cells() / 255 > file_.size())
      file_.fail("it is damaged: its header does not fit its contents");
    file_.seek(paletteAt);
    file_.read(std::as_writable_bytes(std::span(palette_)).first(std::min(pixelsAt_ - paletteAt, sizeof(palette_))));
    const bool hasColour = std::ranges::any_of(
        palette_, [](const auto& colour) { return colour[0] != colour[1] || colour[1] != colour[2]; });
    header_ = {.format = "BMP",
               .size = size,
               .hasColour = hasColour,
               .streams = compression_ == 0,
               .white = whiteOf(SampleType::u8)};
  }

  void read(int firstRow, Planes planes) override {
    const int count = planes[0].size.height;
    const Rows indices = southFirst(header_.size.height - firstRow - count, count);
    for (int y = 0; y < count; ++y) {
      const auto* row = indices.row<std::uint8_t>(count - 1 - y);
      for (std::size_t channel = 0; channel < planes.size(); ++channel) {
        std::transform(
            row, row + header_.size.width, planes[channel].row<std::uint8_t>(y),
            [colours = palette_.data(), channel](std::uint8_t index) { return colours[index][2 - channel]; });
      }
    }
  }

 private:
  Rows southFirst(int first, int count) {
    if (compression_ == 0) {
      indices_ = Raster({roundUp(header_.size.width, 4), count}, SampleType::u8);
      file_.seek(pixelsAt_ + Size{indices_.size().width, first}.cells());
      file_.read(indices_.samples<std::byte>());
      return indices_.rows();
    }
    if (indices_.size() != header_.size) {
      indices_ = Raster(header_.size, SampleType::u8);
      std::ranges::fill(indices_.samples<std::uint8_t>(), 0);
      RunDecoder(file_, pixelsAt_, compression_ == 1 ? 8 : 4, indices_.rows()).decode();
    }
    return indices_.rows().band(first, count);
  }

  InputFile file_;
  std::size_t pixelsAt_;
  std::uint32_t compression_;
  std::array<std::array<std::uint8_t, 4>, 256> palette_{};  ///< Each entry has blue first.
  Raster indices_;
};

bool isForPaletteReader(std::string_view head) {
  if (head.size() < fileHeaderBytes + infoHeaderBytes || fieldOf(head, 14) < infoHeaderBytes) return false;
  const bool isPlainAndSouthFirst =
      fieldOf(head, 30) == 0 && head[28] == 8 && static_cast<std::int32_t>(fieldOf(head, 22)) > 0;
  return isPlainAndSouthFirst || fieldOf(head, 30) == 1 || fieldOf(head, 30) == 2;
}

}  // namespace

bool isBmp(std::string_view head) { return head.starts_with("BM"); }

ReaderPointer openBmp(Source source) {
  const std::string head = source.file.head(fileHeaderBytes + infoHeaderBytes);
  if (isForPaletteReader(head)) return std::make_unique<PaletteReader>(std::move(source.file), head);
  RasterHeader header = headerFromStb(source.file, "BMP");
  return openWithStb(std::move(source.file), std::move(header));
}

}  // namespace heightstack
