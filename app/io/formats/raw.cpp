#include "app/io/formats/raw.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>
#include <vector>

#include "app/io/formats/byte_order.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// The sample types that a file of this name may hold. A square of 8 bits is never also a square of 16.
std::vector<SampleType> typesFor(const std::filesystem::path& path, bool sizeIsKnown) {
  const std::string extension = extensionOf(path);
  if (extension == ".r16") return {SampleType::u16};
  if (extension == ".r32") return {SampleType::f32};
  if (sizeIsKnown) return {SampleType::u16, SampleType::u8, SampleType::f32};
  return {SampleType::u16, SampleType::u8};
}

RasterHeader headerOf(const InputFile& file, std::optional<Size> given) {
  const std::vector<SampleType> types = typesFor(file.path(), given.has_value());
  for (const SampleType type : types) {
    const std::int64_t side = std::llround(std::sqrt(static_cast<double>(file.size()) / bytesOf(type)));
    const Size size = given ? *given : checkedSize(file.path(), side, side);
    if (size.cells() * bytesOf(type) != file.size()) continue;
    const RasterKind kind = type == SampleType::f32 ? RasterKind::floats : RasterKind::image;
    RasterHeader header{.format = "RAW", .size = size, .type = type, .kind = kind, .white = whiteOf(type)};
    if (!given && type == SampleType::u8)
      header.assumptions.push_back(
          fmt::format("it is taken as {0} x {0} samples of 8 bits; --raw-size says otherwise", side));
    return header;
  }
  const std::size_t bytes = bytesOf(types[0]);
  if (given) {
    file.fail(
        fmt::format("it has {} bytes, but {} x {} samples of {} bits take {}; it is truncated, or the size in "
                    "--raw-size or its sidecar is wrong",
                    file.size(), given->width, given->height, 8 * bytes, given->cells() * bytes));
  }
  file.fail(fmt::format("its {} bytes are no square of {}-bit samples; it is truncated, or needs --raw-size WxH",
                        file.size(), 8 * bytes));
}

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
  const Sidecar sidecar = source.sidecar.value_or(Sidecar{});
  const std::optional<Size> size = source.hints.rawSize ? source.hints.rawSize : sidecar.size;
  const std::optional<std::endian> order = source.hints.byteOrder ? source.hints.byteOrder : sidecar.byteOrder;
  RasterHeader header = headerOf(source.file, size);
  return openBareSamples(std::move(source.file), std::move(header), 0, order.value_or(std::endian::little));
}

WriterPointer openRawWriter(OutputFile& file, const OutputHeader& /*header*/) {
  return std::make_unique<RawWriter>(file);
}

}  // namespace heightstack
