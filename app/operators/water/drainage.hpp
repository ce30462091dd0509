// The drainage of one window of a grid.
//
// Each cell drains to its steepest lower neighbour, which divides the ground into basins around pits. Basins are joined
// only at saddles, and the spanning tree of those gives each basin its level and its way out. The way from there down
// to the pit is then reversed.
#pragma once

#include <optional>

#include "app/operators/water/descent.hpp"
#include "app/operators/water/forest.hpp"
#include "app/operators/water/spanning_tree.hpp"

namespace heightstack::water {

struct Window {
  Rect cells;
  /// Whether the window is one of several. The cells of its border are then terminals: fixed nodes of the spanning
  /// tree, which neighbouring windows share.
  bool hasTerminals = false;

  HEIGHTSTACK_HOST_DEVICE int width() const { return cells.right - cells.left; }
  HEIGHTSTACK_HOST_DEVICE int height() const { return cells.bottom - cells.top; }
  HEIGHTSTACK_HOST_DEVICE Index count() const { return width() * height(); }
  HEIGHTSTACK_HOST_DEVICE Cell cellOf(Index i) const { return {cells.left + i % width(), cells.top + i / width()}; }
  HEIGHTSTACK_HOST_DEVICE Index neighbourOf(Index i, int direction) const {
    return i + rowStep(direction) * width() + columnStep(direction);
  }
  HEIGHTSTACK_HOST_DEVICE Index fixedCount() const { return hasTerminals ? 1 + 2 * (width() + height()) : 1; }
  /// Returns the node of a terminal, or 0 for any other cell.
  HEIGHTSTACK_HOST_DEVICE Index terminalOf(Index i) const {
    if (!hasTerminals) return 0;
    const int x = i % width();
    const int y = i / width();
    if (y == 0 || y == height() - 1) return 1 + x + (y == 0 ? 0 : width());
    if (x == 0 || x == width() - 1) return 1 + 2 * width() + y + (x == 0 ? 0 : height());
    return 0;
  }
};

/// The cells of a window, in a back end's memory.
struct Cells {
  Window window;
  Field<const float> ground;
  GridMetrics metrics;
  Index* labels;     ///< The complement of the node of each cell's basin.
  Index* receivers;  ///< The cell that takes each cell's water, or `none`.
};

/// Returns a whole number that has the order of the height.
HEIGHTSTACK_HOST_DEVICE inline std::uint32_t orderOf(float height) {
  const auto bits = __builtin_bit_cast(std::uint32_t, height + 0.0f);
  return bits >> 31U != 0 ? ~bits : bits | 0x80000000U;
}
HEIGHTSTACK_HOST_DEVICE inline float heightAt(std::uint32_t order) {
  return __builtin_bit_cast(float, order >> 31U != 0 ? order & 0x7fffffffU : ~order);
}

/// What flows down a window: areas, or with `deepestCut` the lowest height so far.
struct Cargo {
  std::optional<float> deepestCut;

  Combine how() const { return deepestCut ? Combine::least : Combine::sum; }
};

class Drainage {
 public:
  /// The ground must hold one more cell around the window, as far as the grid has them, and outlive this.
  Drainage(MapPool& pool, const MapView& ground, Window window, GridMetrics metrics, float seaLevel);

  const Cells& cells() const { return cells_; }
  const SpanningTree& tree() const { return tree_; }
  const Array<Index>& receivers() const { return receivers_; }

  /// Leads the water of each basin out through its exit. It may be called once.
  void findReceivers() const;
  /// Returns what each cell itself brings. The tree must have found its levels.
  Array<std::uint64_t> load(Cargo cargo) const;
  /// These three write the target's cells. Voids stay voids.
  void writeFilled(const MapTarget& target) const;
  void writeHeights(const Array<std::uint64_t>& lowest, const MapTarget& target) const;
  void writeAreas(const Array<std::uint64_t>& areas, double unit, const MapTarget& target) const;

 private:
  SpanningTree findBasins(const MapView& ground, float seaLevel) const;

  MapPool* pool_;
  Array<Index> labels_;
  Array<Index> receivers_;
  Cells cells_;
  SpanningTree tree_;
};

struct LinkCells {
  static constexpr Index pit = INT32_MIN;

  Cells cells;
  const float* descents;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index i) const {
    const auto descent = static_cast<int>(descents[i]);
    const Index terminal = cells.window.terminalOf(i);
    const bool drains = descent > 0 && descent < descentIsOutlet && terminal == 0;
    const Index receiver = cells.window.neighbourOf(i, descent / descentDirectionUnit % 8);
    Index label = terminal == 0 ? pit : ~terminal;
    if (descent >= descentIsOutlet) label = ~0;
    cells.receivers[i] = drains ? receiver : none;
    cells.labels[i] = drains ? receiver : label;
  }
};

struct NumberPits {
  Index* labels;
  Index firstNode;

  HEIGHTSTACK_HOST_DEVICE bool isCandidate(Index i) const { return labels[i] == LinkCells::pit; }
  HEIGHTSTACK_HOST_DEVICE static Index countAt(Index /*i*/) { return 1; }
  HEIGHTSTACK_HOST_DEVICE Index emit(Index i, Index first) const {
    labels[i] = ~(firstNode + first);
    return 1;
  }
};

/// Lower neighbours that touch each other are already joined below a cell, so it needs one edge for each run of them.
struct FindSaddles {
  Cells cells;
  const float* descents;
  const std::uint32_t* ranks;
  Edge* edges;

  HEIGHTSTACK_HOST_DEVICE Index countAt(Index i) const { return edgesOf(i, nullptr); }
  HEIGHTSTACK_HOST_DEVICE Index emit(Index i, Index first) const { return edgesOf(i, edges + first); }

  HEIGHTSTACK_HOST_DEVICE static unsigned turned(unsigned ring) { return (ring << 1U | ring >> 7U) & 0xffU; }
  /// Two neighbours along a row and a column touch across the corner between them.
  HEIGHTSTACK_HOST_DEVICE static unsigned closed(unsigned lower) {
    return lower | (turned(lower) & (lower >> 1U | lower << 7U) & 0xaaU);
  }

  HEIGHTSTACK_HOST_DEVICE bool isCandidate(Index i) const {
    const auto descent = static_cast<unsigned>(static_cast<int>(descents[i]));
    const unsigned ring = closed(descent & 0xffU);
    const unsigned starts = ring & ~turned(ring);
    return (cells.receivers[i] == none ? ring : starts & (starts - 1)) != 0;
  }

  /// Returns the steepest lower neighbour of the run that starts in a direction.
  HEIGHTSTACK_HOST_DEVICE int steepestFrom(int start, unsigned lower, Cell cell) const {
    const Nearness nearness = cells.metrics.at(cell.row).nearness;
    const float here = *cells.ground.at(cell.column, cell.row);
    int best = start;
    float steepest = -1;
    for (int n = start; (closed(lower) >> n & 1U) != 0; n = (n + 1) % 8) {
      const float slope = (here - *cells.ground.at(cell.column + columnStep(n), cell.row + rowStep(n))) * nearness[n];
      if ((lower >> n & 1U) == 0 || !(slope > steepest)) continue;
      steepest = slope;
      best = n;
    }
    return best;
  }

  /// The edge to the cell's own receiver has the lowest key, so the tree is the same whether or not it is a terminal.
  HEIGHTSTACK_HOST_DEVICE Index edgesOf(Index i, Edge* target) const {
    const auto descent = static_cast<int>(descents[i]);
    const unsigned lower = static_cast<unsigned>(descent) & 0xffU;
    const int receiver = descent / descentDirectionUnit % 8;
    const unsigned ring = closed(lower);
    const Cell cell = cells.window.cellOf(i);
    const float height = *cells.ground.at(cell.column, cell.row);
    Index count = 0;
    unsigned order = 0;
    int n = receiver;
    for (int step = 0; step < 8; ++step, n = (n + 1) % 8) {
      if (step > 0 && ((ring & ~turned(ring)) >> n & 1U) == 0) continue;
      if (step > 0 && runsInto(ring, n, receiver)) break;
      const int direction = step == 0 ? receiver : steepestFrom(n, lower, cell);
      const std::uint64_t key = std::uint64_t{orderOf(height)} << 32U | ranks[i] << 2U | order++;
      const int column = cell.column + columnStep(direction);
      const int row = cell.row + rowStep(direction);
      if (!cells.window.cells.meets({column, row, column + 1, row + 1})) continue;
      const Index other = cells.window.neighbourOf(i, direction);
      if (cells.labels[other] == cells.labels[i]) continue;
      if (target != nullptr) target[count] = {key, height, {~cells.labels[i], ~cells.labels[other]}, {i, other}};
      ++count;
    }
    return count;
  }

  HEIGHTSTACK_HOST_DEVICE static bool runsInto(unsigned ring, int start, int direction) {
    const unsigned between = (1U << ((direction - start + 8) % 8)) - 1;
    return ((ring | ring << 8U) >> start & between) == between;
  }
};

/// The kernels from here on take a span of a window's cells, which saves a CPU from dividing for each.
template <class Visit>
HEIGHTSTACK_HOST_DEVICE void forEachCellOf(const Window& window, Index begin, Index end, const Visit& visit) {
  for (Cell cell = window.cellOf(begin); begin < end; ++begin) {
    visit(begin, cell.column, cell.row);
    if (++cell.column == window.cells.right) cell = {window.cells.left, cell.row + 1};
  }
}

struct LoadCargo {
  Cells cells;
  const float* levels;  ///< The levels are null for a cargo of areas.
  float deepestCut;
  std::uint64_t* values;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index begin, Index end) const {
    forEachCellOf(cells.window, begin, end, [&](Index i, int column, int row) {
      const float height = *cells.ground.at(column, row);
      if (levels == nullptr) {
        values[i] = std::isnan(height) ? 0 : cells.metrics.at(row).area;
      } else {
        const float floor = levels[~cells.labels[i]] - deepestCut;
        values[i] = orderOf(floor > height ? floor : height);
      }
    });
  }
};

struct WriteCells {
  Cells cells;
  const float* levels;          ///< If set, the result is the filled ground.
  const std::uint64_t* values;  ///< Otherwise these are areas in `unit`, or with a unit of 0 heights.
  double unit;
  MapTarget target;

  HEIGHTSTACK_HOST_DEVICE void operator()(Index begin, Index end) const {
    forEachCellOf(cells.window, begin, end, [&](Index i, int column, int row) {
      if (column >= target.cells.right || row >= target.cells.bottom) return;
      const float height = *cells.ground.at(column, row);
      float value = 0;
      if (levels != nullptr) {
        value = levels[~cells.labels[i]] > height ? levels[~cells.labels[i]] : height;
      } else if (unit == 0) {
        value = heightAt(static_cast<std::uint32_t>(values[i]));
      } else {
        value = static_cast<float>(static_cast<double>(static_cast<std::int64_t>(values[i] & valueMask)) * unit);
      }
      *target.field.at(column, row) = std::isnan(height) ? height : value;
    });
  }
};

}  // namespace heightstack::water
