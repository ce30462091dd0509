#include "app/io/formats/esri_ascii.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <charconv>
#include <map>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/words.hpp"
#include "app/raster/units.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view keys[] = {"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                     "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

Crs crsBeside(const fs::path& grid) {
  const fs::path path = projectionPathOf(grid);
  if (!exists(path)) return {};
  std::string text = InputFile(path).head(1 << 20);
  text.erase(0, text.find_first_not_of("\xef\xbb\xbf \t\r\n"));
  try {
    return text.empty() ? Crs{} : gisFor(path, "read a CRS").crsFrom(text);
  } catch (const std::invalid_argument& reason) {
    throw FileError(path, std::string(reason.what()) + "; correct the file, or remove it");
  }
}

class EsriAsciiReader final : public RasterReader {
 public:
  explicit EsriAsciiReader(InputFile file) : file_(std::move(file)), words_(file_) {
    readFields();
    header_ = {.format = "Esri ASCII",
               .depth = "text",
               .size = checkedSize(file_.path(), side("ncols"), side("nrows")),
               .type = SampleType::f32,
               .kind = RasterKind::measured};
    if (header_.size.cells() > file_.size()) file_.failAsTruncated();
    const double width = field(fields_.contains("dx") ? "dx" : "cellsize");
    const double height = field(fields_.contains("dy") ? "dy" : "cellsize");
    if (width <= 0 || height <= 0) file_.fail("its cellsize must be above zero");
    const Point corner{edge("xll", width), edge("yll", height) + height * header_.size.height};
    header_.georeference = {Affine::northUp(corner, width, height), crsBeside(file_.path())};
    header_.meaning.scale = static_cast<float>(settleUnit(header_, ""));
  }

  void read(int firstRow, Planes planes) override {
    for (; nextRow_ < firstRow + planes[0].size.height; ++nextRow_) {
      for (float& sample : std::span(planes[0].row<float>(std::max(nextRow_ - firstRow, 0)), header_.size.width)) {
        const std::string_view word = words_.next();
        if (word.empty()) failToCount("fewer");
        sample = words_.numberIn<float>(word);
        if (sample == nodata_) sample = voidHeight;
      }
    }
    if (nextRow_ == header_.size.height && !words_.next().empty()) failToCount("more");
  }

 private:
  void readFields() {
    for (std::string key = lowerCase(words_.next()); std::ranges::count(keys, key) > 0;
         key = lowerCase(words_.next())) {
      const std::string_view value = words_.next();
      if (key == "nodata_value") nodata_ = words_.numberIn<float>(value);
      if (!fields_.emplace(key, words_.numberIn<double>(value)).second) words_.fail(key + " is given twice");
    }
    words_.unread();
  }

  double field(const std::string& key) const {
    if (!fields_.contains(key) || !(std::abs(fields_.at(key)) <= maxMetres))
      words_.fail("the header before it has no valid " + key);
    return fields_.at(key);
  }

  std::int64_t side(const std::string& key) const {
    if (field(key) != std::floor(field(key))) file_.fail("its " + key + " is not a whole number");
    return static_cast<std::int64_t>(field(key));
  }

  double edge(const std::string& axis, double cell) const {
    return fields_.contains(axis + "center") ? field(axis + "center") - cell / 2 : field(axis + "corner");
  }

  [[noreturn]] void failToCount(std::string_view how) const {
    file_.fail(
        fmt::format("it has {} values than the {} x {} of its header; it is truncated, or ncols or nrows is wrong", how,
                    header_.size.width, header_.size.height));
  }

  InputFile file_;
  Words words_;
  std::map<std::string, double> fields_;
  float nodata_ = voidHeight;
  int nextRow_ = 0;
};

class EsriAsciiWriter final : public RasterWriter {
 public:
  EsriAsciiWriter(OutputFile& file, const OutputHeader& header) : file_(&file) {
    while (nodata_ >= header.heights.low) nodata_ = 10 * nodata_ - 9;
    const Affine& transform = header.place.transform;
    const Point corner = transform({0, static_cast<double>(header.size.height)});
    const bool square = std::abs(transform.cellWidth() / transform.cellHeight() - 1) < 1e-12;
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
  /// Each number in the fewest digits that read back as the same float.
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
         text.find("ncols") != std::string::npos;
}

fs::path projectionPathOf(const fs::path& grid) {
  const fs::path upper = fs::path(grid).replace_extension(".PRJ");
  return exists(upper) ? upper : fs::path(grid).replace_extension(".prj");
}

ReaderPointer openEsriAscii(Source source) { return std::make_unique<EsriAsciiReader>(std::move(source.file)); }

WriterPointer openEsriAsciiWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<EsriAsciiWriter>(file, header);
}

}  // namespace heightstack
