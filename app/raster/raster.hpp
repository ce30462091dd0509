#pragma once

#include <span>

#include "kernels/buffer.hpp"
#include "kernels/samples.hpp"

namespace heightstack {

/// Samples in host memory, north row first, with no gaps between rows. They start uninitialised.
class Raster {
 public:
  Raster() = default;
  Raster(Size size, SampleType type) : size_(size), type_(type), bytes_(cpuBackend(), size.cells() * bytesOf(type)) {}

  Size size() const { return size_; }
  SampleType type() const { return type_; }
  Rows rows() const { return {bytes_.data(), size_, type_, size_.width * bytesOf(type_)}; }

  template <class Sample>
  std::span<Sample> samples() const {
    return {reinterpret_cast<Sample*>(bytes_.data()), size_.cells()};
  }

 private:
  Size size_;
  SampleType type_ = SampleType::f32;
  Buffer<std::byte> bytes_;
};

}  // namespace heightstack
