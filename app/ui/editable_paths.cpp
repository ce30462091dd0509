#include "app/ui/editable_paths.hpp"

#include <algorithm>

#include "app/ui/new_layers.hpp"

namespace heightstack {

std::vector<EditablePath> selectedPaths(const Editor& editor) {
  std::vector<EditablePath> paths;
  const std::optional<std::size_t> selected = editor.document().selected();
  if (!selected) return paths;
  LayerSettings& layer = editor.document().stack().layers[*selected];
  if (auto* shape = std::get_if<Shape>(&layer.content); shape != nullptr && !shape->points.empty())
    paths.push_back({&shape->points, shape->isClosed(), shape->smooth.value_or(true), !shape->isClosed()});
  for (MaskSettings& mask : layer.masks) {
    if (!mask.points.empty()) paths.push_back({&mask.points, true, mask.smooth, false});
  }
  return paths;
}

ShapePoint* selectedPoint(const Editor& editor) {
  const std::optional<PointAddress>& address = editor.point;
  const std::vector<EditablePath> paths = selectedPaths(editor);
  if (!address || address->layer != editor.document().selected() || address->path >= paths.size()) return nullptr;
  ShapePoints& points = *paths[address->path].points;
  return address->index < points.size() ? &points[address->index] : nullptr;
}

void removeSelectedPoint(Editor& editor) {
  if (!editor.point || selectedPoint(editor) == nullptr) return;
  PointAddress& address = *editor.point;
  const EditablePath path = selectedPaths(editor)[address.path];
  if (path.points->size() <= path.leastPoints()) return;
  path.points->erase(path.points->begin() + static_cast<std::ptrdiff_t>(address.index));
  // A point stays selected, so that pressing Delete again does not take the whole layer.
  address.index = std::min(address.index, path.points->size() - 1);
}

Point tidied(Point point, const Grid& grid) {
  const double scale = 10 * std::min(grid.cellWidth, grid.cellHeight);
  return {roundedToScale(point.x, scale), roundedToScale(point.y, scale)};
}

}  // namespace heightstack
