#include "app/raster/mask.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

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
  if (!source->header().hasAlpha) return source;
  return std::make_unique<MaskReader>(std::move(source));
}

}  // namespace heightstack
