#include "app/raster/survey.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

class SurveyedReader final : public RasterReader {
 public:
  SurveyedReader(ReaderPointer source, Survey& survey) : source_(std::move(source)), survey_(&survey) {
    header_ = source_->header();
  }

  void read(int firstRow, Planes planes) override {
    source_->read(firstRow, planes);
    survey_->add(header_, planes);
  }

 private:
  ReaderPointer source_;
  Survey* survey_;
};

bool isOpaque(const Rows& alpha, int row, double white) {
  return withSampleType(alpha.type, [&]<class Sample>(Sample) {
    const Sample* values = alpha.row<Sample>(row);
    const auto opaque = static_cast<Sample>(white);
    return std::count_if(values, values + alpha.size.width, [&](Sample value) { return !(value >= opaque); }) == 0;
  });
}

}  // namespace

void Survey::add(const RasterHeader& header, Planes planes) {
  std::vector<float> values(header.size.width);
  for (int row = 0; row < planes[0].size.height; ++row) {
    rowAsFloats(header, planes, row, values.data());
    samples = samples.joinedWith(cpuBackend().heightRange(values.data(), values.size(), 1));
    if (header.hasAlpha && opaque) opaque = isOpaque(planes[1], row, header.white);
  }
}

RasterKind Survey::kindOf(const RasterHeader& header) const {
  if (header.kind != RasterKind::floats) return header.kind;
  return samples.low >= -0.1f && samples.high <= 1.1f ? RasterKind::image : RasterKind::measured;
}

ReaderPointer surveyed(ReaderPointer source, Survey& survey) {
  return std::make_unique<SurveyedReader>(std::move(source), survey);
}

}  // namespace heightstack
