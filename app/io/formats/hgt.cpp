#include "app/io/formats/hgt.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/gis/common_crs.hpp"
#include "app/io/formats/raw.hpp"
#include "app/raster/stored_samples.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

Point southWestOf(const InputFile& file) {
  const std::string name = lowerCase(file.path().filename().string());
  const auto areDigits = [&](std::size_t first, std::size_t end) {
    return name.find_first_not_of("0123456789", first) >= end;
  };
  if (name.size() < 7 || name.find_first_of("ns") != 0 || name.find_first_of("ew") != 3 || !areDigits(1, 3) ||
      !areDigits(4, 7)) {
    file.fail("only its name can state its place, and must start like N44W072");
  }
  return {std::stoi(name.substr(4, 3)) * (name[3] == 'w' ? -1.0 : 1.0),
          std::stoi(name.substr(1, 2)) * (name[0] == 's' ? -1.0 : 1.0)};
}

/// Tiles have a spacing of three arc seconds or of one. Far from the equator, the latter may have half the columns.
Size sizeOf(const InputFile& file) {
  for (const Size size : {Size{1201, 1201}, {3601, 3601}, {1801, 3601}}) {
    if (2 * size.cells() == file.size()) return size;
  }
  file.fail(fmt::format("its {} bytes are neither 1201 nor 3601 samples square; it is truncated, or is no SRTM tile",
                        file.size()));
}

class HgtReader final : public RasterReader {
 public:
  explicit HgtReader(InputFile file) {
    const Point southWest = southWestOf(file);
    const Size size = sizeOf(file);
    const Point cell{1.0 / (size.width - 1), 1.0 / (size.height - 1)};
    const Affine transform = Affine::northUp({southWest.x - cell.x / 2, southWest.y + 1 + cell.y / 2}, cell.x, cell.y);
    header_.format = "SRTM HGT";
    header_.size = size;
    header_.georeference = {transform, wgs84()};
    storage.describeIn(header_);
    samples_ = openBareSamples(std::move(file), header_, 0, std::endian::big);
  }

  void read(int firstRow, Planes planes) override {
    samples_->read(firstRow, planes);
    for (int y = 0; y < planes[0].size.height; ++y) storage.convert(planes[0].row(y), 1, planes[0].band(y, 1));
  }

 private:
  static constexpr Storage storage{StoredType::i16, -32768};

  ReaderPointer samples_;
};

}  // namespace

ReaderPointer openHgt(Source source) { return std::make_unique<HgtReader>(std::move(source.file)); }

}  // namespace heightstack
