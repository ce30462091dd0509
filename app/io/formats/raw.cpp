#include "app/io/formats/raw.hpp"

#include <utility>

#include "app/io/formats/byte_order.hpp"
#include "app/io/formats/gdal_formats.hpp"
#include "app/io/formats/raw_layout.hpp"

namespace heightstack {
namespace {

class BareReader final : public RasterReader {
 public:
  BareReader(InputFile file, RasterHeader header, std::uint64_t start, std::endian order)
      : file_(std::move(file)), start_(start), order_(order) {
    header_ = std::move(header);
  }

  void read(int firstRow, Planes planes) override {
    const Rect wanted = wantedOf(planes);
    const Rows rows = planes[0].part(wanted);
    const std::size_t pitch = planes[0].rowBytes();
    const std::uint64_t first = start_ + firstRow * pitch + wanted.left * bytesOf(rows.type);
    const int run = rows.rowsWithoutGap();
    for (int row = 0; row < rows.size.height; row += run) {
      file_.seek(first + row * pitch);
      file_.read({rows.row(row), run * rows.rowBytes()});
    }
    if (order_ != std::endian::native) swapBytes(rows);
  }

 private:
  InputFile file_;
  std::uint64_t start_;
  std::endian order_;
};

class RawWriter final : public RasterWriter {
 public:
  explicit RawWriter(OutputFile& file) : file_(&file) {}

  void write(const Rows& rows) override {
    const int run = rows.rowsWithoutGap();
    for (int row = 0; row < rows.size.height; row += run) file_->write({rows.row(row), run * rows.rowBytes()});
  }

 private:
  OutputFile* file_;
};

}  // namespace

ReaderPointer openBareSamples(InputFile file, RasterHeader header, std::uint64_t start, std::endian order) {
  return std::make_unique<BareReader>(std::move(file), std::move(header), start, order);
}

ReaderPointer openRaw(Source source) {
  const std::filesystem::path& path = source.file.path();
  if (!source.sidecar && !source.hints.rawSize && hasHeaderBeside(path) && gdalIdentifies(path))
    return openWithGdal(std::move(source));
  const auto [size, type, order, assumption] = rawLayoutOf(source);
  RasterHeader header{.format = "RAW",
                      .size = size,
                      .type = type,
                      .kind = type == SampleType::f32 ? RasterKind::floats : RasterKind::image,
                      .white = whiteOf(type),
                      .isGuessedBigEndian = order == std::endian::big && type != SampleType::u8 && !assumption.empty()};
  if (!assumption.empty()) header.assumptions.push_back(assumption);
  return openBareSamples(std::move(source.file), std::move(header), 0, order);
}

WriterPointer openRawWriter(OutputFile& file, const OutputHeader& /*header*/) {
  return std::make_unique<RawWriter>(file);
}

}  // namespace heightstack
