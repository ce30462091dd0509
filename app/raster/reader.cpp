#include "app/raster/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/support/errors.hpp"

namespace heightstack {
namespace {

class RelabelledReader final : public CellwiseReader {
 public:
  RelabelledReader(ReaderPointer source, RasterHeader header) : CellwiseReader(std::move(source)) {
    header_ = std::move(header);
  }

  void read(int firstRow, Planes planes) override { source_->read(firstRow, planes); }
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

void fillWithVoids(Planes planes) {
  for (const Rows& plane : planes) {
    for (int row = 0; row < plane.size.height; ++row) std::fill_n(plane.row<float>(row), plane.size.width, voidHeight);
  }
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

std::vector<Rows> PlaneBuffer::bufferFor(const RasterHeader& header, int rowCount) {
  if (planes_.empty() || planes_[0].size().height < rowCount) *this = PlaneBuffer(header, rowCount);
  return band(0, rowCount);
}

int bandRowsOf(const RasterHeader& header) {
  return std::min(roundUp(rowsPerBand(header.size.width * bytesOf(header.type)), header.blockRows), header.size.height);
}

std::size_t workingBytesOf(const RasterHeader& stored) {
  constexpr std::size_t buffersOfAFile = 256 << 10;
  // A raster that is decoded whole is held twice while it is decoded.
  const int rows = stored.streams ? bandRowsOf(stored) * (stored.hasColour ? 2 : 1) : 2 * stored.size.height;
  return stored.workingBytes + buffersOfAFile + rows * stored.rowBytes();
}

void scanBands(RasterReader& reader, const std::function<bool(int, Planes)>& wantsMore) {
  const RasterHeader& header = reader.header();
  PlaneBuffer buffer;
  for (int top = 0; top < header.size.height; top += bandRowsOf(header)) {
    const std::vector<Rows> band = buffer.bufferFor(header, std::min(bandRowsOf(header), header.size.height - top));
    reader.read(top, band);
    if (!wantsMore(top, band)) return;
  }
}

void forEachBand(RasterReader& reader, const std::function<void(int, Planes)>& use) {
  scanBands(reader, [&](int top, Planes band) {
    use(top, band);
    return true;
  });
}

void scanRows(RasterReader& reader, const std::function<bool(std::span<const float>)>& wantsMore) {
  std::vector<float> values(reader.header().size.width);
  scanBands(reader, [&](int /*firstRow*/, Planes band) {
    for (int y = 0; y < band[0].size.height; ++y) {
      rowAsFloats(reader.header(), band, y, values.data());
      if (!wantsMore(values)) return false;
    }
    return true;
  });
}

void forEachStep(const RasterHeader& header, Rect cells, const std::function<void(Rect)>& use) {
  const int step = bandRowsOf(header);
  for (int top = cells.top; top < cells.bottom && !cells.empty(); top = roundUp(top + 1, step))
    use(cells.withRows(top, std::min(roundUp(top + 1, step), cells.bottom)));
}

void readCells(RasterReader& reader, Rect cells, Planes planes, PlaneBuffer& spare) {
  if (cells.size().width == reader.header().size.width) return reader.read(cells.top, planes);
  const std::vector<Rows> whole = spare.bufferFor(reader.header(), cells.size().height);
  reader.read(cells.top, whole);
  copyPlanes(partOf(whole, cells.moved(0, -cells.top)), planes);
}

ReaderPointer relabelled(ReaderPointer source, RasterHeader header) {
  return std::make_unique<RelabelledReader>(std::move(source), std::move(header));
}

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

void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* values, float* alpha) {
  rowAsFloats(header, planes, row, values);
  if (!header.hasAlpha) return;
  const int width = planes[0].size.width;
  copySamples(planes[1].band(row, 1), rowOver({alpha, static_cast<std::size_t>(width)}));
  for (int x = 0; x < width; ++x) alpha[x] = std::isnan(values[x]) ? voidHeight : alpha[x];
}

}  // namespace heightstack
