// Where a terrain's heights go as they are built. Both note their range on the way.
#pragma once

#include <tbb/task_group.h>

#include <utility>

#include "app/io/raster_file.hpp"
#include "app/raster/height_sink.hpp"

namespace heightstack {

inline HeightRange rangeOf(const Rows& heights) {
  return cpuBackend().heightRange(heights.row<float>(0), heights.size.cells(), 1);
}

class KeptHeights final : public HeightSink {
 public:
  explicit KeptHeights(const Rows& whole) : whole_(whole) {}

  Rows roomFor(int firstRow, int rowCount) override { return whole_.band(firstRow, rowCount); }
  void take(const Rows& heights) override { range_ = range_.joinedWith(rangeOf(heights)); }
  HeightRange range() const { return range_; }

 private:
  Rows whole_;
  HeightRange range_;
};

/// Writes each band while the next is built.
class StreamedHeights final : public HeightSink {
 public:
  StreamedHeights(RasterFile& file, int width) : file_(&file), width_(width) {}
  StreamedHeights(const StreamedHeights&) = delete;
  StreamedHeights& operator=(const StreamedHeights&) = delete;
  ~StreamedHeights() noexcept override {
    try {
      writing_.wait();
    } catch (...) {
      return;  // Only another failure leaves a band unfinished, and that one is reported.
    }
  }

  Rows roomFor(int /*firstRow*/, int rowCount) override {
    if (building_.size().height < rowCount) building_ = Raster({width_, rowCount}, SampleType::f32);
    return building_.rows().band(0, rowCount);
  }

  void take(const Rows& heights) override {
    range_ = range_.joinedWith(rangeOf(heights));
    writing_.wait();
    std::swap(building_, written_);
    writing_.run([this, heights] { file_->write(heights); });
  }

  HeightRange finish() {
    writing_.wait();
    return range_;
  }

 private:
  RasterFile* file_;
  int width_;
  HeightRange range_;
  Raster building_;
  Raster written_;
  tbb::task_group writing_;
};

}  // namespace heightstack
