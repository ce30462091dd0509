#include "app/io/open_raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/io/formats.hpp"
#include "app/io/grey.hpp"

namespace heightstack {
namespace {

/// A picture that was resized after it was written still covers the same ground.
std::array<double, 2> cellSizeFor(Size size, std::array<double, 2> cellSize, Size written) {
  const auto stretch = [](int was, int is) { return std::max(was - 1, 1) / static_cast<double>(std::max(is - 1, 1)); };
  return {cellSize[0] * stretch(written.width, size.width), cellSize[1] * stretch(written.height, size.height)};
}

/// Adds what the sidecar says to the header, and keeps infinities out of the heights.
class InterpretedReader final : public RasterReader {
 public:
  InterpretedReader(ReaderPointer source, const std::optional<Sidecar>& sidecar) : source_(std::move(source)) {
    header_ = source_->header();
    if (!sidecar) return;
    if (header_.kind == RasterKind::floats) header_.kind = sidecar->range ? RasterKind::image : RasterKind::measured;
    header_.range = sidecar->range;
    if (sidecar->cellSize) {
      header_.cellSize = cellSizeFor(header_.size, *sidecar->cellSize, sidecar->size.value_or(header_.size));
    }
  }

  void read(int firstRow, Planes planes) override {
    source_->read(firstRow, planes);
    if (header_.type != SampleType::f32) return;
    for (int y = 0; y < planes[0].size.height; ++y) {
      auto* row = planes[0].row<float>(y);
      for (int x = 0; x < header_.size.width; ++x) row[x] = std::abs(row[x]) > 1e30f ? voidHeight : row[x];
    }
  }

 private:
  ReaderPointer source_;
};

}  // namespace

ReaderPointer openRaster(const std::filesystem::path& path, const ReadHints& hints) {
  InputFile file(path);
  const InputFormat& format = inputFormatOf(file);
  const std::optional<Sidecar> sidecar = readSidecarOf(path);
  ReaderPointer reader = format.open({std::move(file), hints, sidecar});
  if (reader->header().hasColour) reader = asGrey(std::move(reader), path);
  return std::make_unique<InterpretedReader>(std::move(reader), sidecar);
}

}  // namespace heightstack
