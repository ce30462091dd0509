#include "app/operators/water/drainage.hpp"

#include "app/operators/grid_kernels.hpp"
#include "app/operators/water/reversal.hpp"

namespace heightstack::water {

Drainage::Drainage(MapPool& pool, const MapView& ground, Window window, GridMetrics metrics, float seaLevel)
    : pool_(&pool),
      labels_(pool.takeArray<Index>(window.count())),
      receivers_(pool.takeArray<Index>(window.count())),
      cells_{window, ground.field, metrics, labels_.data, receivers_.data},
      tree_(findBasins(ground, seaLevel)) {}

SpanningTree Drainage::findBasins(const MapView& ground, float seaLevel) const {
  const Window& window = cells_.window;
  const Index count = window.count();
  const auto descents = pool_->takeArray<float>(count);
  const auto ranks = pool_->takeArray<float>(count);
  const auto targetOf = [&](const Array<float>& array) {
    return MapTarget{Field<float>::over(window.cells, array.data), window.cells};
  };
  launch(*pool_, window.cells, FindDescents{ground, targetOf(descents), targetOf(ranks), cells_.metrics, seaLevel});
  forEachIndex(pool_->backend(), count, LinkCells{cells_, descents.data});
  const Index pits = collect(*pool_, count, count, NumberPits{labels_.data, window.fixedCount()});
  resolveLinks(*pool_, labels_);

  // Most ground has fewer saddles than this. Any other is searched twice.
  Array<Edge> edges;
  for (Index wanted = 3 * (pits + window.fixedCount()) + 2 * (window.width() + window.height());
       wanted > edges.count;) {
    edges = {};
    edges = pool_->takeArray<Edge>(wanted);
    wanted =
        collect(*pool_, count, edges.count,
                FindSaddles{cells_, descents.data, reinterpret_cast<const std::uint32_t*>(ranks.data), edges.data});
    edges.count = std::min(edges.count, wanted);
  }
  return {*pool_, window.fixedCount() + pits, window.fixedCount(), edges};
}

void Drainage::findReceivers() const {
  tree_.findExits();
  reversePaths(*pool_, tree_, receivers_);
}

Array<std::uint64_t> Drainage::load(Cargo cargo) const {
  auto values = pool_->takeArray<std::uint64_t>(labels_.count);
  forEachIndex(
      pool_->backend(), values.count,
      LoadCargo{cells_, cargo.deepestCut ? tree_.nodes().levels : nullptr, cargo.deepestCut.value_or(0), values.data});
  return values;
}

void Drainage::writeFilled(const MapTarget& target) const {
  forEachIndex(pool_->backend(), labels_.count, WriteCells{cells_, tree_.nodes().levels, nullptr, 0, target});
}

void Drainage::writeHeights(const Array<std::uint64_t>& lowest, const MapTarget& target) const {
  writeAreas(lowest, 0, target);
}

void Drainage::writeAreas(const Array<std::uint64_t>& areas, double unit, const MapTarget& target) const {
  forEachIndex(pool_->backend(), labels_.count, WriteCells{cells_, nullptr, areas.data, unit, target});
}

}  // namespace heightstack::water
