#pragma once

#include "app/io/formats/tokenizer.hpp"
#include "app/raster/reader.hpp"

namespace heightstack {

/// Reads floats from text, however they are spread over lines. A subclass reads its format's header first.
class TextGridReader : public RasterReader {
 public:
  void read(int firstRow, Planes planes) final;

 protected:
  explicit TextGridReader(InputFile file) : file_(std::move(file)), tokens_(file_, false) {}

  /// Sets the header to that of a measured raster of this size.
  void describe(const char* format, double width, double height);

  InputFile file_;
  Tokenizer tokens_;
  float nodata_ = voidHeight;

 private:
  [[noreturn]] void failToCount(std::string_view how) const;

  int nextRow_ = 0;
};

}  // namespace heightstack
