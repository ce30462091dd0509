// Run-length BMP, which stb_image refuses. It reads every other kind.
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

  /// The i-th pixel of a run of this byte. Some writers pad rows with pixels past their end.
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

class RunLengthReader final : public RasterReader {
 public:
  RunLengthReader(InputFile file, std::string_view head)
      : file_(std::move(file)), pixelsAt_(fieldOf(head, 10)), bits_(fieldOf(head, 30) == 1 ? 8 : 4) {
    const Size size = checkedSize(file_.path(), static_cast<std::int32_t>(fieldOf(head, 18)),
                                  static_cast<std::int32_t>(fieldOf(head, 22)));
    header_ = {.format = "BMP", .size = size, .hasColour = true, .streams = false, .white = whiteOf(SampleType::u8)};
    const std::size_t paletteAt = fileHeaderBytes + fieldOf(head, 14);
    // Two bytes make a run of 255 at most.
    if (pixelsAt_ <= paletteAt || size.cells() / 255 > file_.size())
      file_.fail("it is damaged: its header does not fit its contents");
    file_.seek(paletteAt);
    file_.read(std::as_writable_bytes(std::span(palette_)).first(std::min(pixelsAt_ - paletteAt, sizeof(palette_))));
  }

  void read(int firstRow, Planes planes) override {
    if (indices_.size() != header_.size) {
      indices_ = Raster(header_.size, SampleType::u8);
      std::ranges::fill(indices_.samples<std::uint8_t>(), 0);
      RunDecoder(file_, pixelsAt_, bits_, indices_.rows()).decode();
    }
    for (int y = 0; y < planes[0].size.height; ++y) {
      const auto* indices = indices_.rows().row<std::uint8_t>(header_.size.height - 1 - firstRow - y);
      for (int channel = 0; channel < 3; ++channel) {
        std::transform(indices, indices + header_.size.width, planes[channel].row<std::uint8_t>(y),
                       [&](std::uint8_t index) { return palette_[index][2 - channel]; });
      }
    }
  }

 private:
  InputFile file_;
  std::size_t pixelsAt_;
  int bits_;
  std::array<std::array<std::uint8_t, 4>, 256> palette_{};  ///< Blue first.
  Raster indices_;
};

}  // namespace

bool isBmp(std::string_view head) { return head.starts_with("BM"); }

ReaderPointer openBmp(Source source) {
  const std::string head = source.file.head(fileHeaderBytes + infoHeaderBytes);
  const bool hasInfo = head.size() == fileHeaderBytes + infoHeaderBytes && fieldOf(head, 14) >= infoHeaderBytes;
  if (hasInfo && (fieldOf(head, 30) == 1 || fieldOf(head, 30) == 2))
    return std::make_unique<RunLengthReader>(std::move(source.file), head);
  RasterHeader header = headerFromStb(source.file, "BMP");
  return openWithStb(std::move(source.file), std::move(header));
}

}  // namespace heightstack
