#include "app/operators/water/water.hpp"

#include <algorithm>

#include "app/operators/water/tiling.hpp"

namespace heightstack {
namespace water {
namespace {

/// One cargo on its way over all windows.
struct Haul {
  Cargo cargo;
  StoredMap result;
  Array<std::uint64_t> atTerminals;
};

/// Records the terminal that the water of each of a window's terminals reaches next, if that way lies in the window.
void linkTerminals(Tiling& tiling, const Drainage& drainage, const Array<Index>& next) {
  const Window& window = drainage.cells().window;
  const Index* receivers = drainage.receivers().data;
  const auto links = tiling.pool().takeArray<Index>(window.count());
  std::copy_n(receivers, links.count, links.data);
  tiling.forEachTerminal(window, [&](Index cell, Index terminal) { links.data[cell] = ~terminal; });
  resolveLinks(tiling.pool(), links);
  tiling.forEachTerminal(window, [&](Index cell, Index terminal) {
    if (receivers[cell] != none && links.data[receivers[cell]] != ~0)
      next.data[terminal] = ~links.data[receivers[cell]];
  });
}

/// Works out what passes each terminal, from what each window brings to its own.
void haulToTerminals(Tiling& tiling, std::vector<Haul>& hauls, MapPool& pool) {
  const auto next = pool.takeArray<Index>(tiling.terminalCount());
  std::ranges::fill(next.span(), none);
  for (Haul& haul : hauls) {
    haul.atTerminals = pool.takeArray<std::uint64_t>(next.count);
    std::ranges::fill(haul.atTerminals.span(), identityOf(haul.cargo.how()));
  }
  tiling.forEachWindow([&](const Drainage& drainage, Rect own) {
    const Window& window = drainage.cells().window;
    drainage.findReceivers();
    linkTerminals(tiling, drainage, next);
    tiling.forEachTerminal(window, [&](Index cell, Index /*terminal*/) { drainage.receivers().data[cell] = none; });
    for (const Haul& haul : hauls) {
      const Combine how = haul.cargo.how();
      const Array<std::uint64_t> values = drainage.load(haul.cargo);
      tiling.forEachTerminal(window, [&](Index cell, Index /*terminal*/) {
        const auto [column, row] = window.cellOf(cell);
        if (column >= own.right || row >= own.bottom) values.data[cell] = identityOf(how);
      });
      accumulate(tiling.pool(), drainage.receivers(), window.width(), values, how);
      tiling.forEachTerminal(window, [&](Index cell, Index terminal) {
        std::uint64_t& total = haul.atTerminals.data[terminal];
        total = combined(how, total, values.data[cell] & valueMask);
      });
    }
  });
  for (const Haul& haul : hauls) {
    const auto links = pool.takeArray<Index>(next.count);
    std::ranges::copy(next.span(), links.data);
    accumulateByDoubling(pool, links, haul.atTerminals, haul.cargo.how());
  }
}

void haulOver(Tiling& tiling, const Drainage& drainage, Rect own, const std::vector<Haul>& hauls) {
  const Window& window = drainage.cells().window;
  drainage.findReceivers();
  if (window.hasTerminals) {
    // The totals at terminals already hold all that reaches them.
    std::vector<bool> isTerminal(window.count());
    tiling.forEachTerminal(window, [&](Index cell, Index /*terminal*/) { isTerminal[cell] = true; });
    std::ranges::replace_if(
        drainage.receivers().span(), [&](Index receiver) { return receiver != none && isTerminal[receiver]; }, none);
  }
  for (const Haul& haul : hauls) {
    const Array<std::uint64_t> values = drainage.load(haul.cargo);
    tiling.forEachTerminal(window,
                           [&](Index cell, Index terminal) { values.data[cell] = haul.atTerminals.data[terminal]; });
    accumulate(tiling.pool(), drainage.receivers(), window.width(), values, haul.cargo.how());
    const Map result = haul.result.bufferFor(own, tiling.pool());
    haul.cargo.deepestCut ? drainage.writeHeights(values, result.target())
                          : drainage.writeAreas(values, tiling.areaUnit(), result.target());
    haul.result.write(result, tiling.pool());
  }
}

}  // namespace
}  // namespace water

Water routeWater(const Catchment& catchment, const WaterRequest& request, const ComputeContext& context) {
  Water result;
  std::vector<water::Haul> hauls;
  if (request.deepestCut) result.drained = catchment.ground.twin(context);
  if (request.deepestCut > 0) hauls.push_back({{static_cast<float>(request.deepestCut.value_or(0))}, result.drained});
  if (request.wantsFlow) hauls.push_back({{}, result.flow = catchment.ground.twin(context)});

  water::Tiling tiling(catchment, context, !hauls.empty());
  MapPool terminalPool(cpuBackend());
  if (!tiling.isOneWindow() && !hauls.empty()) haulToTerminals(tiling, hauls, terminalPool);

  tiling.forEachWindow([&](const water::Drainage& drainage, Rect own) {
    if (!hauls.empty()) haulOver(tiling, drainage, own, hauls);
    if (request.deepestCut != 0) return;
    const Map filled = result.drained.bufferFor(own, tiling.pool());
    drainage.writeFilled(filled.target());
    result.drained.write(filled, tiling.pool());
  });
  return result;
}

SpillableRaster drainPits(const WholeGround& ground, double deepestCut, std::optional<double> seaLevel,
                          const ComputeContext& context) {
  context.progress->expect(routingWork(ground.grid.size));
  return routeWater(Catchment::of(ground, seaLevel, context), {deepestCut}, context).drained.onHost(context);
}

SpillableRaster findFlow(const WholeGround& ground, std::optional<double> seaLevel, const ComputeContext& context) {
  context.progress->expect(routingWork(ground.grid.size));
  return routeWater(Catchment::of(ground, seaLevel, context), {.wantsFlow = true}, context).flow.onHost(context);
}

SpillableRaster findPitDepths(const WholeGround& ground, std::optional<double> seaLevel,
                              const ComputeContext& context) {
  SpillableRaster depths = drainPits(ground, 0, seaLevel, context);
  forEachBand(depths.cells(), rowsPerBand(ground.grid.size.width * sizeof(float)), [&](Rect band) {
    const Piece filled = depths.read(band);
    const Piece heights = ground.heights.read(band);
    for (int y = 0; y < band.size().height; ++y) {
      auto* row = filled.rows.row<float>(y);
      std::transform(row, row + band.right, heights.rows.row<float>(y), row, std::minus());
    }
    depths.write(band, filled.rows);
  });
  return depths;
}

}  // namespace heightstack
