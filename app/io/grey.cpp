#include "app/io/grey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/support/errors.hpp"

namespace heightstack {
namespace {

template <class Sample>
Sample widestSpread(Planes colour, bool hasAlpha, int row) {
  const Sample* red = colour[0].row<Sample>(row);
  const Sample* green = colour[1].row<Sample>(row);
  const Sample* blue = colour[2].row<Sample>(row);
  const Sample* alpha = colour.back().row<Sample>(row);
  Sample widest = 0;
  for (int x = 0; x < colour[0].size.width; ++x) {
    const Sample spread = std::max({red[x], green[x], blue[x]}) - std::min({red[x], green[x], blue[x]});
    // Paint programs leave any colour under transparent pixels.
    widest = std::max(widest, hasAlpha && alpha[x] == 0 ? Sample{0} : spread);
  }
  return widest;
}

class GreyReader final : public RasterReader {
 public:
  GreyReader(ReaderPointer colour, std::filesystem::path path) : colour_(std::move(colour)), path_(std::move(path)) {
    header_ = colour_->header();
    header_.hasColour = false;
  }

  void read(int firstRow, Planes planes) override {
    const Raster green(planes[0].size, header_.type);
    const Raster blue(planes[0].size, header_.type);
    std::vector<Rows> colour{planes[0], green.rows(), blue.rows()};
    if (header_.hasAlpha) colour.push_back(planes[1]);
    colour_->read(firstRow, colour);
    for (int row = 0; row < planes[0].size.height; ++row) {
      const double spread = withSampleType(header_.type, [&]<class Sample>(Sample) -> double {
        return widestSpread<Sample>(colour, header_.hasAlpha, row);
      });
      if (spread > 0.04 * header_.white) {
        throw FileError(path_, fmt::format("it is a picture in colour (see row {}), not a grey heightmap; "
                                           "leave it out with --exclude",
                                           firstRow + row));
      }
    }
  }

 private:
  ReaderPointer colour_;
  std::filesystem::path path_;
};

}  // namespace

ReaderPointer asGrey(ReaderPointer colour, std::filesystem::path path) {
  return std::make_unique<GreyReader>(std::move(colour), std::move(path));
}

}  // namespace heightstack
