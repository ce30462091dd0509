#include "app/terrain/cell_sampler.hpp"

#include <numeric>

#include "app/operators/grid_kernels.hpp"
#include "app/shapes/ground_sections.hpp"

namespace heightstack {
CellSampler::CellSampler(std::span<const Cell> cells)
    : cells_(cells), order_(cells.size()), values_(cells.size(), voidHeight) {
  bounds_ = boundsOfCells(cells);
  blocksAcross_ = divideUp(bounds_.size().width, blockSide);
  starts_.resize(Size{blocksAcross_, divideUp(bounds_.size().height, blockSide)}.cells() + 2);
  for (const Cell cell : cells) ++starts_[blockOf(cell) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t i = 0; i < cells.size(); ++i)
    order_[starts_[blockOf(cells[i]) + 1]++] = static_cast<std::uint32_t>(i);
}

std::size_t CellSampler::blockOf(Cell cell) const {
  return static_cast<std::size_t>((cell.row - bounds_.top) / blockSide) * blocksAcross_ +
         (cell.column - bounds_.left) / blockSide;
}

void CellSampler::read(Rect area, MapPool& pool, const std::function<Map(Rect)>& mapOf) {
  area = area.within(bounds_);
  if (area.empty()) return;
  // Each block's cells are one stretch of the lists, and need one rectangle of the map.
  std::vector<std::uint32_t> indices;
  std::vector<Cell> wanted;
  std::vector<float> columns;
  std::vector<float> rows;
  std::vector<std::pair<Rect, Rect>> stretches;
  const std::size_t last = blockOf({area.right - 1, area.bottom - 1});
  for (std::size_t block = blockOf({area.left, area.top}); block <= last; ++block) {
    const std::size_t first = indices.size();
    wanted.clear();
    for (std::size_t i = starts_[block]; i < starts_[block + 1]; ++i) {
      const Cell cell = cells_[order_[i]];
      if (cell.row < area.top || cell.row >= area.bottom || cell.column < area.left || cell.column >= area.right)
        continue;
      wanted.push_back(cell);
      indices.push_back(order_[i]);
      columns.push_back(static_cast<float>(cell.column));
      rows.push_back(static_cast<float>(cell.row));
    }
    if (!wanted.empty())
      stretches.emplace_back(Rect{static_cast<int>(first), 0, static_cast<int>(indices.size()), 1},
                             boundsOfCells(wanted));
  }
  if (indices.empty()) return;

  Backend& backend = pool.backend();
  const auto uploaded = [&](const std::vector<float>& values) {
    Map list = pool.take({0, 0, static_cast<int>(values.size()), 1});
    backend.copy(std::as_bytes(std::span(values)), reinterpret_cast<std::byte*>(list.field.data));
    return list;
  };
  const Map columnList = uploaded(columns);
  const Map rowList = uploaded(rows);
  const Map found = pool.take(rowList.cells);
  for (const auto& [stretch, needed] : stretches) {
    const Map map = mapOf(needed);
    launch(pool, stretch, GatherCells{map.view(), columnList.view(), rowList.view(), {found.field, stretch}});
  }
  backend.copy(std::as_bytes(std::span(found.field.data, rows.size())), reinterpret_cast<std::byte*>(rows.data()));
  for (std::size_t i = 0; i < indices.size(); ++i) values_[indices[i]] = rows[i];
}

}  // namespace heightstack
