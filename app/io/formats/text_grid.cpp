#include "app/io/formats/text_grid.hpp"

#include <fmt/core.h>

namespace heightstack {

void TextGridReader::describe(const char* format, double width, double height) {
  for (const double side : {width, height}) {
    if (side != std::floor(side) || std::abs(side) > maxMetres)
      file_.fail(fmt::format("its header has {} where a count of cells belongs", side));
  }
  header_ = {.format = format,
             .depth = "text",
             .size = checkedSize(file_.path(), std::llround(width), std::llround(height)),
             .type = SampleType::f32,
             .kind = RasterKind::measured};
  if (header_.size.cells() > file_.size()) failToCount("fewer");
}

void TextGridReader::read(int firstRow, Planes planes) {
  for (; nextRow_ < firstRow + planes[0].size.height; ++nextRow_) {
    for (float& sample : std::span(planes[0].row<float>(std::max(nextRow_ - firstRow, 0)), header_.size.width)) {
      const std::string_view token = tokens_.next();
      if (token.empty()) failToCount("fewer");
      sample = tokens_.numberIn<float>(token);
      if (sample == nodata_) sample = voidHeight;
    }
  }
  if (nextRow_ == header_.size.height && !tokens_.next().empty()) failToCount("more");
}

void TextGridReader::failToCount(std::string_view how) const {
  file_.fail(fmt::format("it has {} values than the {} x {} of its header; {}its header is wrong", how,
                         header_.size.width, header_.size.height, how == "fewer" ? "it is truncated, or " : ""));
}

}  // namespace heightstack
