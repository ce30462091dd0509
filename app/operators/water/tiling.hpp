// Drainage in windows that fit in memory. Neighbouring windows share a line of cells, the terminals. Each window is
// reduced to the edges between its terminals, and the tree of all those edges tells each window where its water leaves.
#pragma once

#include <functional>
#include <vector>

#include "app/operators/water/drainage.hpp"
#include "app/operators/water/water.hpp"

namespace heightstack::water {

class Tiling {
 public:
  /// The arguments must outlive this. A resident ground is one window, on the context's back end. Any other is worked
  /// on by the CPU. If it `passesTwice`, forEachWindow will be called twice where there are several windows.
  Tiling(const Catchment& catchment, const ComputeContext& context, bool passesTwice);

  MapPool& pool() { return *pool_; }
  bool isOneWindow() const { return windows_.size() == 1; }
  Index terminalCount() const { return terminalCount_; }
  /// Returns the square metres in a unit of RowMetrics::area.
  double areaUnit() const { return areaUnit_; }

  /// Calls `use` with each window's drainage, whose tree has its levels, and with the cells that no later window has.
  void forEachWindow(const std::function<void(const Drainage&, Rect own)>& use);
  /// Calls `use` with the index in the window, and the number in the grid, of each of a window's terminals.
  void forEachTerminal(const Window& window, const std::function<void(Index cell, Index terminal)>& use) const;

 private:
  /// An edge between terminals. Its key and its higher cell identify it in every window.
  struct Link {
    std::uint64_t key;
    Cell cell;
    float height;
    Index terminals[2];
  };

  void measureRows();
  void cut();
  Drainage drain(const Window& window, const Map& ground);
  /// Returns the terminal of each fixed node of a window's tree, with 0 for the outlets.
  std::vector<Index> terminalsOf(const Window& window) const;
  void addLinks(const Drainage& drainage, std::vector<Link>& links) const;
  void joinWindows();
  void setExitsAndLevels(const Drainage& drainage) const;
  Map groundOf(const Window& window);
  Rect ownCellsOf(const Window& window) const;

  const Catchment& catchment_;
  const ComputeContext& context_;
  MapPool hostPool_{cpuBackend()};
  MapPool* pool_;
  Buffer<RowMetrics> rowMetrics_;
  GridMetrics metrics_{};
  double areaUnit_ = 1;
  int side_ = 0;
  int passes_ = 1;
  std::vector<Window> windows_;
  Index terminalCount_ = 1;
  std::vector<std::uint64_t> exitKeys_;  ///< For each terminal, the key of the edge by which its water leaves.
  std::vector<float> levels_;
};

}  // namespace heightstack::water
