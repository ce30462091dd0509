#include "app/operators/water/tiling.hpp"
#include "app/support/disjoint_sets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

namespace heightstack::water {
namespace {

constexpr std::size_t bytesPerTerminal = 100;

/// Returns how many windows share a side of so many cells.
int windowsAlong(int cells, int side) { return std::max(divideUp(cells - 1, side), 1); }

std::size_t terminalsFor(Size grid, int side) {
  return 1 + Size{grid.width, windowsAlong(grid.height, side) - 1}.cells() +
         Size{grid.height, windowsAlong(grid.width, side) - 1}.cells();
}

std::size_t bytesFor(Size grid, int side) {
  return Size{std::min(side + 1, grid.width), std::min(side + 1, grid.height)}.cells() * routingBytesPerCell +
         terminalsFor(grid, side) * bytesPerTerminal;
}

/// Returns the largest side that fits, or else the one that takes the least memory.
int sideFor(Size grid, std::size_t bytes) {
  constexpr int smallest = 16;
  int best = 16384;
  for (int side = best; side >= smallest; side -= divideUp(side, 16)) {
    if (bytesFor(grid, side) <= bytes) return side;
    if (bytesFor(grid, side) < bytesFor(grid, best)) best = side;
  }
  // The budget also covers readers and bands, which are idle meanwhile.
  constexpr std::size_t slack = 32 << 20;
  if (bytesFor(grid, best) <= 2 * bytes + slack && terminalsFor(grid, best) < INT32_MAX / 4) return best;
  throw OutOfMemory(fmt::format("not enough memory: routing water over {} x {} cells takes {}; allow more ⟨memory⟩",
                                grid.width, grid.height, describeBytes(bytesFor(grid, best))));
}

}  // namespace

Tiling::Tiling(const Catchment& catchment, const ComputeContext& context, bool passesTwice)
    : catchment_(catchment), context_(context), pool_(catchment.ground.isResident() ? context.pool : &hostPool_) {
  measureRows();
  cut();
  if (isOneWindow()) return;
  passes_ = passesTwice ? 3 : 2;
  joinWindows();
}

void Tiling::measureRows() {
  const Grid& grid = catchment_.grid;
  metrics_.usual = {Nearness::of({grid.cellWidth, grid.cellHeight}), 1};
  areaUnit_ = grid.cellWidth * grid.cellHeight;
  if (catchment_.rowCells.empty()) return;
  const auto areaOf = [](CellSize cell) { return cell.width * cell.height; };
  const int bits = std::min(31, valueBits - 1 - std::bit_width(grid.size.cells()));
  areaUnit_ = std::ldexp(areaOf(std::ranges::max(catchment_.rowCells, {}, areaOf)), -bits);
  std::vector<RowMetrics> rows(catchment_.rowCells.size());
  std::ranges::transform(catchment_.rowCells, rows.begin(), [&](CellSize cell) {
    return RowMetrics{Nearness::of(cell), static_cast<std::uint32_t>(std::llround(areaOf(cell) / areaUnit_))};
  });
  rowMetrics_ = Buffer<RowMetrics>::uploaded(pool_->backend(), rows);
  metrics_.ofRows = rowMetrics_.data();
}

void Tiling::cut() {
  const Size grid = catchment_.grid.size;
  side_ = catchment_.ground.isResident() ? rankPeriod : sideFor(grid, context_.hostBytes);
  const Size count{windowsAlong(grid.width, side_), windowsAlong(grid.height, side_)};
  for (int row = 0; row < count.height; ++row) {
    for (int column = 0; column < count.width; ++column) {
      const Rect cells{column * side_, row * side_, (column + 1) * side_ + 1, (row + 1) * side_ + 1};
      windows_.push_back({cells.within(Rect::of(grid)), count.cells() > 1});
    }
  }
  terminalCount_ = static_cast<Index>(terminalsFor(grid, side_));
}

void Tiling::forEachTerminal(const Window& window, const std::function<void(Index, Index)>& use) const {
  if (!window.hasTerminals) return;
  const Size grid = catchment_.grid.size;
  const auto isShared = [&](int line, int count) { return line % side_ == 0 && line > 0 && line < count - 1; };
  const Index firstOfColumns = 1 + grid.width * (windowsAlong(grid.height, side_) - 1);
  const Rect cells = window.cells;
  for (int y = cells.top; y < cells.bottom; ++y) {
    const bool isSharedRow = isShared(y, grid.height);
    for (int x = cells.left; x < cells.right; x += isSharedRow ? 1 : side_) {
      const Index cell = (y - cells.top) * window.width() + x - cells.left;
      if (isSharedRow) use(cell, 1 + (y / side_ - 1) * grid.width + x);
      if (!isSharedRow && isShared(x, grid.width)) use(cell, firstOfColumns + (x / side_ - 1) * grid.height + y);
    }
  }
}

std::vector<Index> Tiling::terminalsOf(const Window& window) const {
  std::vector<Index> terminals(window.fixedCount());
  forEachTerminal(window, [&](Index cell, Index terminal) { terminals[window.terminalOf(cell)] = terminal; });
  return terminals;
}

Map Tiling::groundOf(const Window& window) { return catchment_.ground.readAround(window.cells, 1, *pool_); }

Rect Tiling::ownCellsOf(const Window& window) const {
  Rect own = window.cells;
  own.right -= own.right < catchment_.grid.size.width ? 1 : 0;
  own.bottom -= own.bottom < catchment_.grid.size.height ? 1 : 0;
  return own;
}

Drainage Tiling::drain(const Window& window, const Map& ground) {
  return {*pool_, ground.view(), window, metrics_, catchment_.seaHeight()};
}

/// An edge that closes a loop of lower ones is in no spanning tree, so a window leaves fewer edges than terminals.
void Tiling::addLinks(const Drainage& drainage, std::vector<Link>& links) const {
  const Window& window = drainage.cells().window;
  const std::vector<Index> terminals = terminalsOf(window);
  const SpanningTree& tree = drainage.tree();
  std::vector<Index> open;
  for (Index i = 0; i < tree.edges().count; ++i) {
    if (tree.ends().data[i].nodes[0] != tree.ends().data[i].nodes[1]) open.push_back(i);
  }
  std::ranges::sort(open, {}, [&](Index i) { return tree.edges().data[i].key; });
  DisjointSets sets(terminals.size());
  for (const Index i : open) {
    const Edge& edge = tree.edges().data[i];
    const Index from = tree.ends().data[i].nodes[0];
    const Index to = tree.ends().data[i].nodes[1];
    if (!sets.join(from, to)) continue;
    links.push_back({edge.key, window.cellOf(edge.cells[0]), edge.height, {terminals[from], terminals[to]}});
  }
}

void Tiling::joinWindows() {
  std::vector<Link> links;
  for (const Window& window : windows_) {
    const Map ground = groundOf(window);
    addLinks(drain(window, ground), links);
    context_.progress->advance(routingWork(ownCellsOf(window).size()) / passes_);
  }
  hostPool_.releaseUnused();
  // Keys repeat far apart, so their order stands in for them. An edge along a shared line comes from both its windows.
  const auto identityOf = [](const Link& link) { return std::tuple(link.key, link.cell.row, link.cell.column); };
  std::ranges::sort(links, {}, identityOf);
  links.erase(std::ranges::unique(links, {}, identityOf).begin(), links.end());
  MapPool pool(cpuBackend());
  const auto edges = pool.takeArray<Edge>(static_cast<Index>(links.size()));
  std::vector<std::uint64_t> keys(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    edges.data[i] = {i, links[i].height, {links[i].terminals[0], links[i].terminals[1]}};
    keys[i] = links[i].key;
  }
  links = {};
  const SpanningTree tree(pool, terminalCount_, 1, edges);
  tree.findExits();
  tree.findLevels();
  levels_.assign(tree.nodes().levels, tree.nodes().levels + terminalCount_);
  exitKeys_.resize(terminalCount_);
  std::transform(tree.nodes().exits, tree.nodes().exits + terminalCount_, exitKeys_.begin(),
                 [&](Exit exit) { return exit == none ? UINT64_MAX : keys[exit / 2]; });
}

void Tiling::setExitsAndLevels(const Drainage& drainage) const {
  const std::vector<Index> terminals = terminalsOf(drainage.cells().window);
  const SpanningTree& tree = drainage.tree();
  for (std::size_t node = 1; node < terminals.size(); ++node) tree.nodes().levels[node] = levels_[terminals[node]];
  for (Exit exit = 0; exit < 2 * tree.edges().count; ++exit) {
    const Index node = tree.ends().data[exit / 2].nodes[exit % 2];
    if (node < std::ssize(terminals) && exitKeys_[terminals[node]] == tree.edges().data[exit / 2].key)
      tree.nodes().exits[node] = exit;
  }
}

void Tiling::forEachWindow(const std::function<void(const Drainage&, Rect)>& use) {
  for (const Window& window : windows_) {
    const Map ground = groundOf(window);
    const Drainage drainage = drain(window, ground);
    if (window.hasTerminals) setExitsAndLevels(drainage);
    drainage.tree().findLevels();
    use(drainage, ownCellsOf(window));
    context_.progress->advance(routingWork(ownCellsOf(window).size()) / passes_);
  }
}

}  // namespace heightstack::water
