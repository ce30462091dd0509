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
  const std::string extension = lowerCase(path.extension().string());
  if (extension == ".r16") return {SampleType::u16};
  if (extension == ".r32") return {SampleType::f32};
  if (sizeIsKnown) return {SampleType::u16, SampleType::u8, SampleType::f32};
  return {SampleType::u16, SampleType::u8};
}

class RawReader final : public RasterReader {
 public:
  explicit RawReader(Source source) : file_(std::move(source.file)) {
    const Sidecar sidecar = source.sidecar.value_or(Sidecar{});
    byteOrder_ = source.hints.byteOrder.value_or(sidecar.byteOrder.value_or(std::endian::little));
    header_.format = "RAW";
    findShape(source.hints.rawSize ? source.hints.rawSize : sidecar.size);
    header_.kind = header_.type == SampleType::f32 ? RasterKind::floats : RasterKind::image;
    header_.white = whiteOf(header_.type);
  }

  void read(int /*firstRow*/, Planes planes) override {
    const Rows& rows = planes[0];
    const int run = rows.pitch == rows.rowBytes() ? rows.size.height : 1;
    for (int row = 0; row < rows.size.height; row += run) file_.read({rows.row(row), run * rows.rowBytes()});
    if (byteOrder_ != std::endian::native) swapBytes(rows);
  }

 private:
  void findShape(std::optional<Size> given) {
    const std::vector<SampleType> types = typesFor(file_.path(), given.has_value());
    for (const SampleType type : types) {
      const std::int64_t side = std::llround(std::sqrt(static_cast<double>(file_.size()) / bytesOf(type)));
      const Size size = given ? *given : checkedSize(file_.path(), side, side);
      if (size.cells() * bytesOf(type) != file_.size()) continue;
      header_.size = size;
      header_.type = type;
      return;
    }
    const std::size_t bytes = bytesOf(types[0]);
    if (given) {
      file_.fail(
          fmt::format("it has {} bytes, but {} x {} samples of {} bits take {}; it is truncated, or the size in "
                      "--raw-size or its sidecar is wrong",
                      file_.size(), given->width, given->height, 8 * bytes, given->cells() * bytes));
    }
    file_.fail(fmt::format("its {} bytes are no square of {}-bit samples; it is truncated, or needs --raw-size WxH",
                           file_.size(), 8 * bytes));
  }

  InputFile file_;
  std::endian byteOrder_;
};

class RawWriter final : public RasterWriter {
 public:
  explicit RawWriter(OutputFile& file) : file_(&file) {}

  void write(const Rows& rows) override {
    const int run = rows.pitch == rows.rowBytes() ? rows.size.height : 1;
    for (int row = 0; row < rows.size.height; row += run) file_->write({rows.row(row), run * rows.rowBytes()});
  }

 private:
  OutputFile* file_;
};

}  // namespace

ReaderPointer openRaw(Source source) { return std::make_unique<RawReader>(std::move(source)); }

WriterPointer openRawWriter(OutputFile& file, Size /*size*/) { return std::make_unique<RawWriter>(file); }

}  // namespace heightstack
