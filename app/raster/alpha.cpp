#include "app/raster/alpha.hpp"

#include <algorithm>
#include <utility>

#include "app/raster/mosaic.hpp"

namespace heightstack {
namespace {

/// Returns the alpha that means opaque, which is the least of the usual values that no sample exceeds.
double opaqueIn(RasterReader& reader) {
  const RasterHeader& header = reader.header();
  std::vector<double> candidates{1, 255, 65535};
  if (header.white > 1) {
    std::erase_if(candidates, [&](double candidate) { return candidate >= header.white; });
    candidates.push_back(header.white);
  }
  float highest = 0;
  bool isBinary = true;
  std::vector<float> row(header.size.width);
  scanBands(reader, [&](int /*firstRow*/, Planes band) {
    for (int y = 0; y < band[0].size.height; ++y) {
      copySamples(band.back().band(y, 1), rowOver(row));
      for (const float alpha : row) {
        isBinary = isBinary && (!(alpha > 0) || highest == 0 || alpha == highest);
        highest = std::max(highest, alpha);
      }
    }
    // A hard edge that reaches a usual value ends the search. The faint rim of a soft edge could reach 1 by chance.
    const bool isHardEdged =
        isBinary && (highest > 1 || header.white == 1) && std::ranges::contains(candidates, highest);
    return !isHardEdged && (candidates.size() < 2 || highest <= candidates.rbegin()[1]);
  });
  // Resampling can overshoot opaque a little in floats. 32767 is the opaque of signed 16-bit files.
  const auto fits = std::ranges::find_if(candidates, [&](double candidate) { return highest <= 1.1 * candidate; });
  return highest == 32767 || fits == candidates.end() ? highest : *fits;
}

class FullScaleAlphaReader final : public CellwiseReader {
 public:
  FullScaleAlphaReader(ReaderPointer source, ReaderFactory reopen)
      : CellwiseReader(std::move(source)), reopen_(std::move(reopen)) {
    header_.alphaMayBeNarrower = false;
  }

  void read(int firstRow, Planes planes) override {
    if (opaque_ == 0) opaque_ = opaqueIn(*reopen_());
    source_->read(firstRow, planes);
    if (opaque_ == header_.white) return;
    const Rows alpha = planes.back().part(wantedOf(planes));
    withSampleType(alpha.type, [&]<class Sample>(Sample) {
      for (int y = 0; y < alpha.size.height; ++y) {
        for (Sample& value : std::span(alpha.row<Sample>(y), alpha.size.width))
          value = static_cast<Sample>(std::min(value / opaque_, 1.0) * header_.white);
      }
    });
  }

 private:
  ReaderFactory reopen_;
  double opaque_ = 0;
};

class UnpremultipliedReader final : public CellwiseReader {
 public:
  explicit UnpremultipliedReader(ReaderPointer source) : CellwiseReader(std::move(source)) {
    header_.isPremultiplied = false;
  }

  void read(int firstRow, Planes planes) override {
    source_->read(firstRow, planes);
    const auto white = static_cast<float>(header_.white);
    for (int y = 0; y < planes[0].size.height; ++y) {
      auto* row = planes[0].row<float>(y);
      std::transform(row, row + planes[0].size.width, planes[1].row<float>(y), row, [=](float value, float alpha) {
        return alpha > 0 && alpha < white ? value / (alpha / white) : value;
      });
    }
  }
};

}  // namespace

ReaderPointer withFullScaleAlpha(ReaderPointer source, ReaderFactory reopen) {
  if (!source->header().hasAlpha || !source->header().alphaMayBeNarrower) return source;
  return std::make_unique<FullScaleAlphaReader>(std::move(source), std::move(reopen));
}

ReaderPointer unpremultiplied(ReaderPointer source) {
  if (!source->header().hasAlpha || !source->header().isPremultiplied) return source;
  return std::make_unique<UnpremultipliedReader>(asFloats(std::move(source)));
}

}  // namespace heightstack
