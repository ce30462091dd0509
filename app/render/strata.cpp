#include "app/render/strata.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/render/mesh_point.hpp"
#include "app/render/transect.hpp"

namespace heightstack {
namespace {

constexpr int strataPaths = 5;
constexpr int pathOfCut = 4;

/// A small grid gets several columns to a cell, since a cut crosses its triangles anywhere. A deep stack gets fewer.
int columnsAlongPath(Size grid, std::size_t layers) {
  const int quads = std::max({grid.width - 1, grid.height - 1, 1});
  return std::min(roundUp(256, quads), layers <= 128 ? 4096 : 512) + 1;
}

Size latticeOver(Size grid, std::size_t layers) {
  const int most = layers <= 128 ? 257 : 33;
  return {std::clamp(grid.width, 2, most), std::clamp(grid.height, 2, most)};
}

/// Returns the cells within `radius` cells of a point in ground metres.
Rect cellsNear(glm::dvec2 point, const Grid& grid, int radius) {
  const glm::ivec2 cell = cellOf(point, grid);
  return Rect{cell.x, cell.y, cell.x + 1, cell.y + 1}.grown(radius);
}

}  // namespace

Strata::Strata(const Grid& grid, std::size_t layers)
    : grid_(grid),
      layers_(layers),
      pathColumns_(columnsAlongPath(grid.size, layers)),
      lattice_(latticeOver(grid.size, layers)),
      buffer_(gl::makeBuffer(0, GL_DYNAMIC_DRAW)) {}

void Strata::follow(Composite& composite, const Relief& relief, Rect changed, const std::optional<Cut>& cut) {
  const glm::dvec2 corner(grid_.eastWest(), grid_.northSouth());
  Batch batch;
  addPath(batch, 0, {0, corner.y}, corner, changed);
  addPath(batch, 1, corner, {corner.x, 0}, changed);
  addPath(batch, 2, {0, 0}, {corner.x, 0}, changed);
  addPath(batch, 3, {0, corner.y}, {0, 0}, changed);
  if (cut) {
    addPath(batch, pathOfCut, cut->at(cut->across.low), cut->at(cut->across.high),
            cut == cut_ ? changed : Rect::of(grid_.size));
  }
  const bool hasRims = relief.heights().voids > 0;
  if (hasRims) addLattice(batch, relief, changed);
  if (batch.columns.empty() && cut == cut_) return;

  cut_ = cut;
  seams_.resize(strataPaths * pathColumns_ + (hasRims ? lattice_.cells() : 0), HeightRange::infinity);
  depths_.resize(seams_.size() * layers_, voidHeight);
  if (!cut) std::fill_n(seams_.begin() + pathOfCut * pathColumns_, pathColumns_, HeightRange::infinity);
  sample(composite, batch);
  lowestSeam_ = std::ranges::min(seams_);
  gl::refill<float>(buffer_, depths_);
}

void Strata::addPath(Batch& batch, int path, glm::dvec2 from, glm::dvec2 to, Rect changed) const {
  for (int i = 0; i < pathColumns_; ++i) {
    const glm::dvec2 point = glm::mix(from, to, i / (pathColumns_ - 1.0));
    if (!cellsNear(point, grid_, 1).meets(changed)) continue;
    batch.columns.push_back(path * pathColumns_ + i);
    batch.points.push_back(point);
  }
}

void Strata::addLattice(Batch& batch, const Relief& relief, Rect changed) const {
  const int radius = 1 + std::max(grid_.size.width / (lattice_.width - 1), grid_.size.height / (lattice_.height - 1));
  for (int y = 0; y < lattice_.height; ++y) {
    for (int x = 0; x < lattice_.width; ++x) {
      const glm::dvec2 point(grid_.eastWest() * x / (lattice_.width - 1),
                             grid_.northSouth() * (1 - y / (lattice_.height - 1.0)));
      const Rect near = cellsNear(point, grid_, radius);
      if (!near.meets(changed)) continue;
      const Relief::Node ground = relief.around(near);
      if (ground.touchesVoid == 0 || ground.low > ground.high) continue;
      batch.columns.push_back(strataPaths * pathColumns_ + y * lattice_.width + x);
      batch.points.push_back(point);
    }
  }
}

void Strata::sample(Composite& composite, const Batch& batch) {
  Transect tops = transectAt(composite, batch.points, ProfileOf::strata);
  erodeToStrata(tops);
  // This depth lies below any floor, yet is small enough to interpolate with its neighbours.
  const auto bottomless = static_cast<float>(10 * std::hypot(grid_.eastWest(), grid_.northSouth()));
  for (std::size_t i = 0; i < batch.columns.size(); ++i) {
    const std::size_t column = batch.columns[i];
    seams_[column] = HeightRange::infinity;
    for (std::size_t layer = 0; layer < layers_; ++layer) {
      const float top = tops[layer][i];
      depths_[column * layers_ + layer] = std::isinf(top) ? bottomless : tops.back()[i] - top;
      if (std::isfinite(top)) seams_[column] = std::min(seams_[column], top);
    }
  }
}

}  // namespace heightstack
