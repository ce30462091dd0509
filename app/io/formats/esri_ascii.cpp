#include "app/io/formats/esri_ascii.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <charconv>
#include <map>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/text_grid.hpp"
#include "app/io/place_from_beside.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view keys[] = {"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                     "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

class EsriAsciiReader final : public TextGridReader {
 public:
  explicit EsriAsciiReader(InputFile file) : TextGridReader(std::move(file)) {
    readFields();
    describe("Esri ASCII", field("ncols"), field("nrows"));
    const double width = field(fields_.contains("dx") ? "dx" : "cellsize");
    const double height = field(fields_.contains("dy") ? "dy" : "cellsize");
    if (width <= 0 || height <= 0) file_.fail("its cellsize must be above zero");
    const Point corner{edge("xll", width), edge("yll", height) + height * header_.size.height};
    header_.georeference = {Affine::northUp(corner, width, height), crsBeside(file_.path())};
    resolveUnit(header_, "");
  }

 private:
  void readFields() {
    for (std::string key = lowerCase(tokens_.next()); std::ranges::contains(keys, key);
         key = lowerCase(tokens_.next())) {
      const std::string_view value = tokens_.next();
      if (key == "nodata_value") nodata_ = tokens_.numberIn<float>(value);
      if (!fields_.emplace(key, tokens_.numberIn<double>(value)).second) tokens_.fail(key + " is given twice");
    }
    tokens_.unread();
  }

  double field(const std::string& key) const {
    if (!fields_.contains(key) || !(std::abs(fields_.at(key)) <= maxMetres))
      tokens_.fail("the header before it has no valid " + key);
    return fields_.at(key);
  }

  double edge(const std::string& axis, double cell) const {
    return fields_.contains(axis + "center") ? field(axis + "center") - cell / 2 : field(axis + "corner");
  }

  std::map<std::string, double> fields_;
};

class EsriAsciiWriter final : public RasterWriter {
 public:
  EsriAsciiWriter(OutputFile& file, const OutputHeader& header) : file_(&file) {
    while (nodata_ >= header.lowest) nodata_ = 10 * nodata_ - 9;
    const Affine& transform = header.place.transform;
    const Point corner = transform({0, static_cast<double>(header.size.height)});
    // ArcGIS reads only square cells. Rounded corners can make cells unequal by too little to move any sample.
    const bool square = std::abs(transform.cellWidth() / transform.cellHeight() - 1) * header.size.height < 0.01;
    const std::string cells = square ? fmt::format("cellsize {}", transform.cellWidth())
                                     : fmt::format("dx {}\ndy {}", transform.cellWidth(), transform.cellHeight());
    // With a decimal point in the nodata value, GDAL reads floats whatever the first rows hold.
    file.write(fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\n{}\nNODATA_value {:.1f}\n",
                           header.size.width, header.size.height, corner.x, corner.y, cells, nodata_));
  }

  void write(const Rows& rows) override {
    const int bandRows = 8 * rowsPerBand(rows.rowBytes());
    for (int first = 0; first < rows.size.height; first += bandRows) {
      std::vector<std::string> lines(std::min(bandRows, rows.size.height - first));
      tbb::parallel_for(0, static_cast<int>(lines.size()), [&](int y) {
        lines[y] = lineOf({rows.row<float>(first + y), rows.rowBytes() / sizeof(float)});
      });
      for (const std::string& line : lines) file_->write(line);
    }
  }

 private:
  /// Formats each number in the fewest digits that read back as the same float.
  std::string lineOf(std::span<const float> heights) const {
    std::string line(16 * heights.size(), ' ');
    char* end = line.data();
    for (const float height : heights)
      end = std::to_chars(end, end + 15, std::isnan(height) ? nodata_ : height).ptr + 1;
    line.resize(end - line.data());
    line.back() = '\n';
    return line;
  }

  OutputFile* file_;
  float nodata_ = -9999;
};

}  // namespace

bool isEsriAscii(std::string_view head) {
  const std::string text = lowerCase(head.substr(std::min(head.find_first_not_of("\xef\xbb\xbf \t\r\n"), head.size())));
  return std::ranges::any_of(keys, [&](std::string_view key) { return text.starts_with(key); }) &&
         text.contains("ncols");
}

ReaderPointer openEsriAscii(Source source) {
  const fs::path path = source.file.path();
  return withAuxMetadata(std::make_unique<EsriAsciiReader>(std::move(source.file)), path);
}

WriterPointer openEsriAsciiWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<EsriAsciiWriter>(file, header);
}

}  // namespace heightstack
