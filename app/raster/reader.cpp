#include "app/raster/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/support/errors.hpp"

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

  void read(int firstRow, Planes planes) override { copyPlanes(planes_.band(firstRow, planes[0].size.height), planes); }

 private:
  PlaneBuffer planes_;
};

class RelabelledReader final : public RasterReader {
 public:
  RelabelledReader(ReaderPointer source, RasterHeader header) : source_(std::move(source)) {
    header_ = std::move(header);
  }

  void read(int firstRow, Planes planes) override { source_->read(firstRow, planes); }

 private:
  ReaderPointer source_;
};

class FlippedReader final : public RasterReader {
 public:
  explicit FlippedReader(ReaderPointer source) : source_(std::move(source)) {
    header_ = source_->header();
    header_.streams = false;
  }

  void read(int firstRow, Planes planes) override {
    if (!std::exchange(loaded_, true)) source_ = preloaded(*source_);
    for (int y = 0; y < planes[0].size.height; ++y)
      source_->read(header_.size.height - 1 - firstRow - y, bandOf(planes, y, 1));
  }

 private:
  ReaderPointer source_;
  bool loaded_ = false;
};

}  // namespace

Size checkedSize(const std::filesystem::path& path, std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > maxSide) {
    throw FileError(path,
                    fmt::format("it claims to be {} x {}, and a side must be from 1 to {}", width, height, maxSide));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

const Georeference& RasterHeader::place() const {
  static const Georeference nowhere;
  return georeference ? *georeference : nowhere;
}

void RasterHeader::holdFloats() {
  type = SampleType::f32;
  meaning.voidCode.reset();
  if (std::exchange(biased, false)) meaning.offset = 0;
}

std::vector<Rows> partOf(Planes planes, Rect rect) {
  std::vector<Rows> parts;
  parts.reserve(planes.size());
  for (const Rows& plane : planes) parts.push_back(plane.part(rect));
  return parts;
}

std::vector<Rows> bandOf(Planes planes, int firstRow, int rowCount) {
  return partOf(planes, {0, firstRow, planes[0].size.width, firstRow + rowCount});
}

void copyPlanes(Planes source, Planes target) {
  for (std::size_t i = 0; i < target.size(); ++i) copySamples(source[i], target[i]);
}

PlaneBuffer::PlaneBuffer(const RasterHeader& header, int rowCount) {
  for (int i = 0; i < header.planeCount(); ++i) planes_.emplace_back(Size{header.size.width, rowCount}, header.type);
}

std::vector<Rows> PlaneBuffer::band(int firstRow, int rowCount) const {
  std::vector<Rows> rows;
  rows.reserve(planes_.size());
  for (const Raster& plane : planes_) rows.push_back(plane.rows().band(firstRow, rowCount));
  return rows;
}

std::vector<Rows> PlaneBuffer::roomFor(const RasterHeader& header, int rowCount) {
  if (planes_.empty() || planes_[0].size().height < rowCount) *this = PlaneBuffer(header, rowCount);
  return band(0, rowCount);
}

int bandRowsOf(const RasterHeader& header) {
  return std::min(roundUp(rowsPerBand(header.size.width * bytesOf(header.type)), header.blockRows), header.size.height);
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

ReaderPointer relabelled(ReaderPointer source, RasterHeader header) {
  return std::make_unique<RelabelledReader>(std::move(source), std::move(header));
}

ReaderPointer flipped(ReaderPointer source) { return std::make_unique<FlippedReader>(std::move(source)); }

void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* target) {
  const int width = planes[0].size.width;
  const float code = header.meaning.voidCode.value_or(voidHeight);
  const float bias = header.biased ? header.meaning.offset : 0;
  withSampleType(header.type, [&]<class Sample>(Sample) {
    const Sample* samples = planes[0].row<Sample>(row);
    for (int x = 0; x < width; ++x)
      target[x] = static_cast<float>(samples[x]) + (samples[x] == code ? voidHeight : bias);
    if (!header.hasAlpha) return;
    const Sample* alpha = planes[1].row<Sample>(row);
    for (int x = 0; x < width; ++x) target[x] = alpha[x] > 0 ? target[x] : voidHeight;
  });
}

}  // namespace heightstack
