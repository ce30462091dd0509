#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "app/operators/water/tiling.hpp"
#include "app/operators/water/water.hpp"

namespace heightstack {
namespace water {
namespace {

/// A terminal, or an outlet within a window, with the land that drains to it first.
struct Sink {
  Index next = none;  ///< The sink that its water reaches next.
  Cell cell;
  std::uint64_t area = 0;
};

/// Until the basins are numbered, the raster holds the bits of each cell's sink, with 0 for the sea.
class BasinFinder {
 public:
  BasinFinder(const Catchment& catchment, const ComputeContext& context)
      : tiling_(catchment, context, false),
        seaLevel_(catchment.seaHeight()),
        raster_(catchment.ground.cells(), SampleType::f32, context.spillPool),
        sinks_(tiling_.terminalCount()) {}

  SpillableRaster run() {
    tiling_.forEachWindow([&](const Drainage& drainage, Rect own) { label(drainage, own); });
    const std::vector<float> numbers = numberSinks();
    forEachBand(raster_.cells(), raster_.bandRows(), [&](Rect band) {
      const Piece piece = raster_.read(band);
      for (int y = 0; y < band.size().height; ++y) {
        for (float& value : std::span(piece.rows.row<float>(y), band.size().width))
          value = std::isnan(value) ? value : numbers[std::bit_cast<Index>(value)];
      }
      raster_.write(band, piece.rows);
    });
    return raster_;
  }

 private:
  void label(const Drainage& drainage, Rect own) {
    const Cells& cells = drainage.cells();
    const Window& window = cells.window;
    drainage.findReceivers();
    const auto links = tiling_.pool().takeArray<Index>(window.count());
    std::vector<Index> sinkAt(window.count());
    for (Index i = 0; i < links.count; ++i) links.data[i] = cells.receivers[i] == none ? ~i : cells.receivers[i];
    tiling_.forEachTerminal(window, [&](Index cell, Index terminal) {
      links.data[cell] = ~cell;
      sinkAt[cell] = terminal;
      sinks_[terminal].cell = window.cellOf(cell);
    });
    resolveLinks(tiling_.pool(), links);
    const auto sinkOf = [&](Index i) {
      Index& sink = sinkAt[~links.data[i]];
      if (sink != 0) return sink;
      sinks_.push_back({.cell = window.cellOf(~links.data[i])});
      return sink = static_cast<Index>(sinks_.size()) - 1;
    };
    tiling_.forEachTerminal(window, [&](Index cell, Index terminal) {
      if (cells.receivers[cell] == none) return;
      const Index next = sinkOf(cells.receivers[cell]);
      sinks_[terminal].next = next;
    });
    const Piece piece = raster_.bufferFor(own);
    forEachCellOf(window, 0, window.count(), [&](Index i, int column, int row) {
      if (column >= own.right || row >= own.bottom) return;
      const float height = *cells.ground.at(column, row);
      const Index sink = height > seaLevel_ ? sinkOf(i) : 0;
      sinks_[sink].area += cells.metrics.at(row).area;
      *piece.floats().at(column, row) = std::isnan(height) ? height : std::bit_cast<float>(sink);
    });
    raster_.write(own, piece.rows);
  }

  std::vector<float> numberSinks() {
    const auto outlets = tiling_.pool().takeArray<Index>(static_cast<Index>(sinks_.size()));
    for (Index i = 0; i < outlets.count; ++i) outlets.data[i] = sinks_[i].next == none ? ~i : sinks_[i].next;
    resolveLinks(tiling_.pool(), outlets);
    for (Index i = 1; i < outlets.count; ++i) {
      if (sinks_[i].next != none) sinks_[~outlets.data[i]].area += sinks_[i].area;
    }
    std::vector<Index> order;
    for (Index i = 1; i < outlets.count; ++i) {
      if (sinks_[i].next == none && sinks_[i].area > 0) order.push_back(i);
    }
    if (order.size() > 1U << 24U) throw std::runtime_error("there are more basins than a map of floats can number");
    std::ranges::sort(order, {},
                      [&](Index i) { return std::tuple(~sinks_[i].area, sinks_[i].cell.row, sinks_[i].cell.column); });
    std::vector<float> numbers(sinks_.size());
    for (std::size_t n = 0; n < order.size(); ++n) numbers[order[n]] = static_cast<float>(n + 1);
    for (Index i = 1; i < outlets.count; ++i) numbers[i] = numbers[~outlets.data[i]];
    return numbers;
  }

  Tiling tiling_;
  float seaLevel_;
  SpillableRaster raster_;
  std::vector<Sink> sinks_;
};

}  // namespace
}  // namespace water

SpillableRaster findBasins(const WholeGround& ground, std::optional<double> seaLevel, const ComputeContext& context) {
  const Catchment onHost{{ground.heights, false, context}, ground.grid, ground.rowCells, seaLevel};
  context.progress->expect(routingWork(ground.grid.size));
  return water::BasinFinder(onHost, context).run();
}

}  // namespace heightstack
