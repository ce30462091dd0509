#include "app/raster/mask.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "app/raster/mosaic.hpp"

namespace heightstack {
namespace {

class MaskReader final : public CellwiseReader {
 public:
  explicit MaskReader(ReaderPointer source) : CellwiseReader(std::move(source)) { header_.hasAlpha = false; }

  void read(int firstRow, Planes planes) override {
    const Raster alpha(planes[0].size, header_.type);
    source_->read(firstRow, std::array{planes[0], alpha.rows()});
    const auto white = static_cast<float>(header_.white);
    withSampleType(header_.type, [&]<class Sample>(Sample) {
      constexpr float rounding = std::is_integral_v<Sample> ? 0.5f : 0;
      for (int y = 0; y < alpha.size().height; ++y) {
        auto* row = planes[0].row<Sample>(y);
        std::transform(row, row + alpha.size().width, alpha.rows().row<Sample>(y), row,
                       [&](float grey, float cover) { return static_cast<Sample>(grey * (cover / white) + rounding); });
      }
    });
  }
};

}  // namespace

ReaderPointer asMask(ReaderPointer source) {
  // A weight needs an exact zero and an exact one, which a bias would round.
  if (source->header().biased) return asFloats(std::move(source));
  if (!source->header().hasAlpha) return source;
  return std::make_unique<MaskReader>(std::move(source));
}

std::optional<float> outlineIdOf(RasterReader& mask) {
  const RasterHeader& header = mask.header();
  if (header.meaning.scale != 1 || header.meaning.offset != 0) return std::nullopt;
  std::optional<float> id;
  bool hasOutside = false;
  bool isOutline = true;
  scanRows(mask, [&](std::span<const float> row) {
    for (const float value : row) {
      hasOutside = hasOutside || value == 0 || std::isnan(value);
      if (value == 0 || std::isnan(value) || value == id) continue;
      // White weighs 1 whether or not it is an id.
      isOutline = !id && value != header.white &&
                  (value == 1 || (header.georeference && value > 1 && value == std::floor(value)));
      if (!isOutline) return false;
      id = value;
    }
    return true;
  });
  return isOutline && (hasOutside || id == 1) ? id : std::nullopt;
}

}  // namespace heightstack
