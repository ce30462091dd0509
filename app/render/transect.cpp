#include "app/render/transect.hpp"

#include <cmath>

#include "app/render/mesh_point.hpp"

namespace heightstack {

Transect transectAt(Composite& composite, std::span<const glm::dvec2> points, ProfileOf what) {
  struct Share {
    std::size_t point;
    double weight;
  };
  std::vector<Cell> cells;
  std::vector<Share> shares;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const auto& [cell, weight] : cornersAround(points[i], composite.grid())) {
      if (weight == 0) continue;
      cells.push_back(cell);
      shares.push_back({i, weight});
    }
  }
  Transect transect;
  for (const std::vector<float>& heights : composite.profile(cells, what)) {
    std::vector<double> sums(points.size());
    for (std::size_t i = 0; i < shares.size(); ++i) sums[shares[i].point] += shares[i].weight * heights[i];
    transect.emplace_back(sums.begin(), sums.end());
  }
  return transect;
}

void erodeToStrata(Transect& heights) {
  for (std::size_t above = heights.size(); above-- > 1;) {
    for (std::size_t i = 0; i < heights[above].size(); ++i) {
      const float ceiling = heights[above][i];
      float& top = heights[above - 1][i];
      if (std::isnan(top)) top = -HeightRange::infinity;
      if (!(top < ceiling)) top = ceiling;
    }
  }
}

}  // namespace heightstack
