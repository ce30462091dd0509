#pragma once

#include <cstdint>

#include "app/raster/spillable_raster.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

/// An 8-bit sRGB picture, top row first, with no gaps between rows.
class Picture {
 public:
  static constexpr int channels = 3;

  explicit Picture(Size size) : bytes_({channels * size.width, size.height}, SampleType::u8) {}

  Size size() const { return {bytes_.size().width / channels, bytes_.size().height}; }
  Rows bytes() const { return bytes_.rows(); }
  std::uint8_t* pixel(int x, int y) const { return bytes().row<std::uint8_t>(y) + channels * x; }

 private:
  Raster bytes_;
};

void writePng(const Picture& picture, OutputFile& file);
/// Returns the bytes of a PNG file, whose pixels `rgbOf` gives a band at a time.
std::vector<std::byte> pngOf(Size size, const std::function<Piece(Rect)>& rgbOf);

}  // namespace heightstack
