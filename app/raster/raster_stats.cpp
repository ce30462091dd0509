#include "app/raster/raster_stats.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

class StatsReader final : public CellwiseReader {
 public:
  StatsReader(ReaderPointer source, RasterStats& stats) : CellwiseReader(std::move(source)), stats_(&stats) {}

  void read(int firstRow, Planes planes) override {
    source_->read(firstRow, planes);
    const Rect seen = scope_.cells.moved(0, -firstRow).within(Rect::of(planes[0].size));
    if (!seen.empty()) stats_->add(header_, partOf(planes, seen));
  }

 private:
  RasterStats* stats_;
};

bool isOpaque(const Rows& alpha, int row, double white) {
  return withSampleType(alpha.type, [&]<class Sample>(Sample) {
    const Sample* values = alpha.row<Sample>(row);
    const auto opaque = static_cast<Sample>(white);
    return std::count_if(values, values + alpha.size.width, [&](Sample value) { return !(value >= opaque); }) == 0;
  });
}

}  // namespace

void RasterStats::add(const RasterHeader& header, Planes planes) {
  std::vector<float> values(planes[0].size.width);
  cells += planes[0].size.cells();
  for (int row = 0; row < planes[0].size.height; ++row) {
    rowAsFloats(header, planes, row, values.data());
    samples = samples.joinedWith(cpuBackend().heightRange(values.data(), values.size(), 1));
    opaque = opaque && samples.voids == 0 && (!header.hasAlpha || isOpaque(planes[1], row, header.white));
  }
}

RasterKind RasterStats::kindOf(const RasterHeader& header) const {
  if (header.kind != RasterKind::floats) return header.kind;
  return samples.low >= -0.1f && samples.high <= 1.1f ? RasterKind::image : RasterKind::measured;
}

bool RasterStats::canBeWholeMetres(const RasterHeader& header) const {
  constexpr double highestGround = 9000;
  return header.white > whiteOf(SampleType::u8) && samples.high * header.unit.metres <= highestGround;
}

ReaderPointer withStats(ReaderPointer source, RasterStats& stats) {
  return std::make_unique<StatsReader>(std::move(source), stats);
}

}  // namespace heightstack
