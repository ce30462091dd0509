#include "app/raster/reader.hpp"

#include <algorithm>

namespace heightstack {
namespace {

class PreloadedReader final : public RasterReader {
 public:
  explicit PreloadedReader(RasterReader& source) : planes_(source.header(), source.header().size.height) {
    header_ = source.header();
    const int bandRows = bandRowsOf(header_);
    for (int first = 0; first < header_.size.height; first += bandRows) {
      source.read(first, planes_.band(first, std::min(bandRows, header_.size.height - first)));
    }
  }

  void read(int firstRow, Planes planes) override {
    const std::vector<Rows> stored = planes_.band(firstRow, planes[0].size.height);
    for (std::size_t i = 0; i < planes.size(); ++i) copySamples(stored[i], planes[i]);
  }

 private:
  PlaneBuffer planes_;
};

}  // namespace

PlaneBuffer::PlaneBuffer(const RasterHeader& header, int rowCount) {
  for (int i = 0; i < header.planeCount(); ++i) planes_.emplace_back(Size{header.size.width, rowCount}, header.type);
}

std::vector<Rows> PlaneBuffer::band(int firstRow, int rowCount) const {
  std::vector<Rows> rows;
  rows.reserve(planes_.size());
  for (const Raster& plane : planes_) rows.push_back(plane.rows().band(firstRow, rowCount));
  return rows;
}

int bandRowsOf(const RasterHeader& header) {
  return std::min(rowsPerBand(header.size.width * bytesOf(header.type)), header.size.height);
}

void forEachBand(RasterReader& reader, const std::function<void(int, Planes)>& use) {
  const int height = reader.header().size.height;
  const int bandRows = bandRowsOf(reader.header());
  const PlaneBuffer buffer(reader.header(), bandRows);
  for (int first = 0; first < height; first += bandRows) {
    const std::vector<Rows> band = buffer.band(0, std::min(bandRows, height - first));
    reader.read(first, band);
    use(first, band);
  }
}

ReaderPointer preloaded(RasterReader& reader) { return std::make_unique<PreloadedReader>(reader); }

void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* target) {
  const int width = header.size.width;
  withSampleType(header.type, [&]<class Sample>(Sample) {
    std::copy_n(planes[0].row<Sample>(row), width, target);
    if (!header.hasAlpha) return;
    const Sample* alpha = planes[1].row<Sample>(row);
    for (int x = 0; x < width; ++x) target[x] = alpha[x] > 0 ? target[x] : voidHeight;
  });
}

}  // namespace heightstack
