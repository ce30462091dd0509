#include "app/io/formats/xyz.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/io/formats/xyz_points.hpp"
#include "app/io/place_from_beside.hpp"
#include "app/raster/spillable_raster.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failAsScattered(const fs::path& path) {
  throw NotAHeightmap(path, "its points lie on no regular grid; make one of them first, as gdal_grid can");
}

struct GridAxis {
  double first = 0;
  double step = 0;  ///< The step is 0 if all points have the same coordinate.
  int count = 1;

  double indexOf(double coordinate) const { return std::round((coordinate - first) / step); }
};

/// Collects the distinct coordinates along one axis. Its memory grows with their number, and not with the points'.
class AxisFitter {
 public:
  explicit AxisFitter(fs::path path) : path_(std::move(path)) {}

  void add(double coordinate) {
    if (!values_.empty() && values_.back() == coordinate) return;
    values_.push_back(coordinate);
    if (values_.size() > 2 * distinct_ + 4096) compact();
  }

  /// Throws NotAHeightmap unless every coordinate lies near a multiple of one step. Multiples may be missing.
  GridAxis fit() {
    compact();
    GridAxis axis{values_.front()};
    const double span = values_.back() - values_.front();
    // Arithmetic in the program that wrote the file may have left one column with several nearly equal values.
    std::vector<double> gaps;
    for (std::size_t i = 1; i < values_.size(); ++i) {
      if (const double gap = values_[i] - values_[i - 1]; gap > 0.1 * span / maxSide) gaps.push_back(gap);
    }
    if (gaps.empty()) return axis;
    const double steps = stepsAcross(gaps);
    if (steps >= maxSide) failAsScattered(path_);
    axis = {axis.first, span / steps, static_cast<int>(steps) + 1};
    // Files round their coordinates, degrees often to a tenth of a cell.
    constexpr double tolerance = 0.15;
    for (const double value : values_) {
      if (std::abs((value - axis.first) / axis.step - axis.indexOf(value)) > tolerance) failAsScattered(path_);
    }
    return axis;
  }

 private:
  void compact() {
    std::ranges::sort(values_);
    values_.erase(std::ranges::unique(values_).begin(), values_.end());
    distinct_ = values_.size();
    if (distinct_ > maxSide) failAsScattered(path_);
  }

  /// The step is the mean of the shortest gaps, which evens out their rounding before it measures the longer ones.
  static double stepsAcross(const std::vector<double>& gaps) {
    const double shortest = std::ranges::min(gaps);
    double sum = 0;
    int count = 0;
    for (const double gap : gaps) {
      if (gap > 1.5 * shortest) continue;
      sum += gap;
      ++count;
    }
    double steps = 0;
    for (const double gap : gaps) steps += std::round(gap * count / sum);
    return steps;
  }

  fs::path path_;
  std::vector<double> values_;
  std::size_t distinct_ = 0;
};

/// One pass over the text finds the grid. A second, at the first read, sorts the points into a spillable raster.
class XyzReader final : public RasterReader {
 public:
  XyzReader(fs::path path, std::function<ByteStream()> open) : path_(std::move(path)), open_(std::move(open)) {
    findGrid();
    const Point corner{across_.first - across_.step / 2, up_.first + (up_.count - 0.5) * up_.step};
    header_ = {.format = "XYZ",
               .depth = "text",
               .size = {across_.count, up_.count},
               .type = SampleType::f32,
               .kind = RasterKind::measured,
               .georeference = Georeference{Affine::northUp(corner, across_.step, up_.step)}};
  }

  void read(int firstRow, Planes planes) override {
    if (!std::exchange(loaded_, true)) load();
    const Rect wanted = Rect::of(planes[0].size).moved(0, firstRow);
    if (const Rect held = wanted.within(heights_.cells()); !held.empty())
      heights_.read(held, planes[0].part(held.countedIn(wanted)));
  }

 private:
  void findGrid() {
    XyzParser parser(path_, open_());
    AxisFitter xs(path_);
    AxisFitter ys(path_);
    std::size_t points = 0;
    for (; const std::optional<XyzPoint> point = parser.next(); ++points) {
      xs.add(point->x);
      ys.add(point->y);
    }
    across_ = xs.fit();
    up_ = ys.fit();
    if (across_.step == 0) across_.step = up_.step;
    if (up_.step == 0) up_.step = across_.step;
    // Scattered points with rounded coordinates also lie on a grid, but fill almost none of it.
    constexpr std::size_t mostCellsForPoint = 100;
    if (up_.step == 0 || Size{across_.count, up_.count}.cells() > mostCellsForPoint * points) failAsScattered(path_);
  }

  void load() {
    const Rect cells = scope_.cells.within(Rect::of(header_.size));
    heights_ = SpillableRaster(cells, SampleType::f32, scope_.spillPool);
    forEachBand(cells, heights_.bandRows(), [&](Rect band) {
      const Piece piece = heights_.bufferFor(band);
      fillWithVoids({&piece.rows, 1});
      heights_.write(band, piece.rows);
    });
    // A short run of one row is held at a time, which keeps a spilled raster cheap for points in any order.
    constexpr int runLength = 256;
    Piece run;
    XyzParser parser(path_, open_());
    while (const std::optional<XyzPoint> point = parser.next()) {
      const Rect cell = cellOf(*point);
      if (!cells.holds(cell)) continue;
      if (!run.cells.holds(cell)) {
        if (!run.cells.empty()) heights_.write(run.cells, run.rows);
        const int left = cell.left / runLength * runLength;
        run = heights_.read(Rect{left, cell.top, left + runLength, cell.bottom}.within(cells));
      }
      float& height = run.rows.row<float>(0)[cell.left - run.cells.left];
      if (!std::isnan(height) && height != point->z)
        parser.fail("an earlier line gives this point another height; make a grid of the points, as gdal_grid can");
      height = point->z;
    }
    if (!run.cells.empty()) heights_.write(run.cells, run.rows);
  }

  Rect cellOf(const XyzPoint& point) const {
    const double column = across_.indexOf(point.x);
    const double row = up_.count - 1 - up_.indexOf(point.y);
    if (!(column >= 0 && column < across_.count && row >= 0 && row < up_.count))
      throw FileError(path_, "it changed while it was being read");
    return Rect::of({1, 1}).moved(static_cast<int>(column), static_cast<int>(row));
  }

  fs::path path_;
  std::function<ByteStream()> open_;
  GridAxis across_;
  GridAxis up_;
  SpillableRaster heights_;
  bool loaded_ = false;
};

}  // namespace

bool looksLikeXyz(std::string_view head) {
  int points = 0;
  // The first line may be a header, and the last may be cut short.
  for (std::size_t start = head.find('\n'), end = 0;
       start != std::string_view::npos && (end = head.find('\n', start + 1)) != std::string_view::npos; start = end) {
    const std::string_view line = head.substr(start, end - start);
    if (line.find_first_not_of(" \t\r\n") >= line.find('#')) continue;
    constexpr std::size_t mostColumns = 8;
    if (const std::size_t count = countOfNumbersIn(line); count < 3 || count > mostColumns) return false;
    ++points;
  }
  return points >= 2;
}

ReaderPointer openXyz(Source source) {
  const fs::path path = source.file.path();
  const auto file = std::make_shared<InputFile>(std::move(source.file));
  const auto open = [file]() -> ByteStream {
    file->seek(0);
    return [file](std::span<std::byte> target) { return file->readSome(target); };
  };
  return withAuxMetadata(openXyzText(path, open), path);
}

ReaderPointer openXyzText(const fs::path& path, std::function<ByteStream()> open) {
  return std::make_unique<XyzReader>(path, std::move(open));
}

}  // namespace heightstack
