#pragma once

#include "app/io/formats/tokenizer.hpp"
#include "app/raster/reader.hpp"

namespace heightstack {

/// A raster of floats that are words of text, however they are spread over lines. A format reads its header first.
class TextGridReader : public RasterReader {
 public:
  void read(int firstRow, Planes planes) final;

 protected:
  explicit TextGridReader(InputFile file) : file_(std::move(file)), tokens_(file_, false) {}

  /// Sets the header to one of heights.
  void describe(const char* format, double width, double height);

  InputFile file_;
  Tokenizer tokens_;
  float nodata_ = voidHeight;

 private:
  [[noreturn]] void failToCount(std::string_view how) const;

  int nextRow_ = 0;
};

}  // namespace heightstack
