// The grid, its rectangles and its vertices. Row 0 is north; x is east, y north and z up, in metres.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#ifdef __CUDACC__
#define HEIGHTSTACK_HOST_DEVICE __host__ __device__
#else
#define HEIGHTSTACK_HOST_DEVICE
#endif

namespace heightstack {

/// The height of a cell that has none.
inline constexpr float voidHeight = std::numeric_limits<float>::quiet_NaN();

template <class Integer>
HEIGHTSTACK_HOST_DEVICE constexpr Integer divideUp(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
HEIGHTSTACK_HOST_DEVICE constexpr Integer roundUp(Integer value, Integer multiple) {
  return divideUp(value, multiple) * multiple;
}

struct Size {
  int width = 0;
  int height = 0;

  constexpr std::size_t cells() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
  bool operator==(const Size&) const = default;
};

/// Returns the steps from the first of `side` samples to the last. A lone sample counts as one step, so that the result
/// can be a divisor.
constexpr double stepsAlong(int side) { return std::max(side - 1, 1); }
/// Returns how many steps of a grid of `from` samples make one step of a grid of `to` samples over the same ground.
constexpr double stepOf(int from, int to) { return (from - 1.0) / stepsAlong(to); }

struct Cell {
  int column = 0;
  int row = 0;

  bool operator==(const Cell&) const = default;
};

/// Columns [left, right) of rows [top, bottom).
struct Rect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  HEIGHTSTACK_HOST_DEVICE static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }
  constexpr Size size() const { return {right - left, bottom - top}; }
  HEIGHTSTACK_HOST_DEVICE constexpr bool empty() const { return right <= left || bottom <= top; }
  HEIGHTSTACK_HOST_DEVICE constexpr Rect grown(int cells) const {
    return {left - cells, top - cells, right + cells, bottom + cells};
  }
  constexpr Rect moved(int columns, int rows) const {
    return {left + columns, top + rows, right + columns, bottom + rows};
  }
  /// Returns the same cells, counted from the first cell of another rectangle.
  constexpr Rect countedIn(Rect other) const { return moved(-other.left, -other.top); }
  /// Returns the same columns of rows [first, end).
  constexpr Rect withRows(int first, int end) const { return {left, first, right, end}; }
  constexpr bool holds(Rect other) const { return other.empty() || within(other) == other; }
  /// Returns the intersection, which may be empty.
  HEIGHTSTACK_HOST_DEVICE constexpr Rect within(Rect other) const {
    return {left > other.left ? left : other.left, top > other.top ? top : other.top,
            right < other.right ? right : other.right, bottom < other.bottom ? bottom : other.bottom};
  }
  HEIGHTSTACK_HOST_DEVICE constexpr bool meets(Rect other) const { return !within(other).empty(); }
  /// Returns the smallest rectangle that holds both.
  constexpr Rect joinedWith(Rect other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  bool operator==(const Rect&) const = default;
};

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Point other) const { return x * other.x + y * other.y; }
  double cross(Point other) const { return x * other.y - y * other.x; }
  double length() const { return std::sqrt(dot(*this)); }
  bool operator==(const Point&) const = default;
};

/// A bounding box, which is empty until it includes a point. NaNs are ignored.
struct Box {
  Point low{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  Point high{-low.x, -low.y};

  /// x0 is west and x1 is east, while y0 and y1 may come in either order.
  static Box between(double x0, double y0, double x1, double y1) {
    return {{x0, std::min(y0, y1)}, {x1, std::max(y0, y1)}};
  }
  static Box of(Size size) { return between(0, 0, size.width, size.height); }

  void include(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  Box intersection(const Box& other) const {
    return {{std::max(low.x, other.low.x), std::max(low.y, other.low.y)},
            {std::min(high.x, other.high.x), std::min(high.y, other.high.y)}};
  }
  Box grown(double margin) const { return {low - Point{margin, margin}, high + Point{margin, margin}}; }
  Box joinedWith(const Box& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y)}};
  }
  /// These two count the edges, so that they also work for a box with no area.
  bool meets(const Box& other) const { return intersection(other).width() >= 0 && intersection(other).height() >= 0; }
  bool holds(Point point) const { return meets({point, point}); }
  double width() const { return high.x - low.x; }
  double height() const { return high.y - low.y; }
  bool empty() const { return !(width() > 0 && height() > 0); }
  double area() const { return empty() ? 0 : width() * height(); }
  bool operator==(const Box&) const = default;
};

/// The ground metres between columns and between rows, on one row of a grid whose cells change size with latitude.
struct CellSize {
  double width = 1;
  double height = 1;
};

struct Grid {
  Size size;
  double cellWidth = 1;   ///< Ground metres between columns.
  double cellHeight = 1;  ///< Ground metres between rows.

  /// Returns the metres from the first sample to the last.
  constexpr double eastWest() const { return (size.width - 1) * cellWidth; }
  constexpr double northSouth() const { return (size.height - 1) * cellHeight; }
  /// These convert between ground metres from the south-west sample, and columns and rows from the north-west one.
  Point cellAt(Point ground) const { return {ground.x / cellWidth, size.height - 1 - ground.y / cellHeight}; }
  Point groundAt(Point cell) const { return {cell.x * cellWidth, (size.height - 1 - cell.y) * cellHeight}; }
  Cell cellNearest(Point ground) const {
    const Point cell = cellAt(ground);
    return {static_cast<int>(std::clamp(cell.x + 0.5, 0.0, size.width - 1.0)),
            static_cast<int>(std::clamp(cell.y + 0.5, 0.0, size.height - 1.0))};
  }
  Box ground() const { return {{0, 0}, {eastWest(), northSouth()}}; }
  /// Returns the cells in a box of ground, and those next to it.
  Rect cellsAround(const Box& box) const {
    if (!(box.width() >= 0)) return {};
    const Point first = cellAt({box.low.x, box.high.y});
    const Point last = cellAt({box.high.x, box.low.y});
    const auto held = [](double position, int side) { return static_cast<int>(std::clamp<double>(position, 0, side)); };
    return {held(std::floor(first.x), size.width), held(std::floor(first.y), size.height),
            held(std::ceil(last.x) + 1, size.width), held(std::ceil(last.y) + 1, size.height)};
  }
  /// Returns a grid over the same ground with at most `side` samples a side. A side with two or more samples keeps at
  /// least two.
  constexpr Grid thinnedTo(int side) const {
    const double share = std::min(1.0, (side - 1.0) / std::max({size.width - 1, size.height - 1, 1}));
    const auto stepsOf = [&](int samples) { return std::max(static_cast<int>((samples - 1) * share + 1e-6), 1); };
    const Size steps{stepsOf(size.width), stepsOf(size.height)};
    return {{std::min(steps.width + 1, size.width), std::min(steps.height + 1, size.height)},
            std::max(eastWest() / steps.width, cellWidth),
            std::max(northSouth() / steps.height, cellHeight)};
  }
  bool operator==(const Grid&) const = default;
};

/// A vertex. Positions count from the south-west sample. A void has a NaN for pos.z, and a normal that points up.
struct alignas(8) float6 {  // NOLINT(readability-identifier-naming): spelt like CUDA's own vector types
  struct float3 {           // NOLINT(readability-identifier-naming)
    float x, y, z;
  };
  float3 pos, normal;
};

/// The lowest and highest of some heights, and how many voids lie among them. With no heights, low is above high.
struct HeightRange {
  static constexpr float infinity = std::numeric_limits<float>::infinity();

  float low = infinity;
  float high = -infinity;
  std::size_t voids = 0;

  constexpr bool empty() const { return low > high; }
  HEIGHTSTACK_HOST_DEVICE constexpr HeightRange joinedWith(const HeightRange& other) const {
    return {other.low < low ? other.low : low, other.high > high ? other.high : high, voids + other.voids};
  }
};

/// One value for each cell of a rectangle, row after row, addressed by the cell's place in the whole grid.
template <class Value>
struct Field {
  Value* data = nullptr;     ///< The value of cell (left, top).
  std::ptrdiff_t pitch = 0;  ///< The number of values from one row to the next.
  int left = 0;
  int top = 0;

  /// Returns a field that holds exactly `rect`, with no gaps between rows.
  HEIGHTSTACK_HOST_DEVICE static constexpr Field over(Rect rect, Value* values) {
    return {values, rect.right - rect.left, rect.left, rect.top};
  }
  HEIGHTSTACK_HOST_DEVICE Value* at(int column, int row) const { return data + (row - top) * pitch + (column - left); }
  HEIGHTSTACK_HOST_DEVICE constexpr Field<const Value> readOnly() const { return {data, pitch, left, top}; }
};

/// A field of floats with the cells that it holds.
struct MapView {
  Field<const float> field;
  Rect cells;
};

}  // namespace heightstack
