#include "app/ui/select_tool.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <ranges>

#include "app/ui/ground_overlay.hpp"

namespace heightstack {
namespace {

/// A bed may be thinner than a pixel, so a click beside it counts too.
bool isUnderMouse(const FittedShape& shape, const Viewport& viewport, Point ground, const Grid& grid) {
  const auto isInside = [&](const Polygon& polygon) {
    return boundsOf(polygon).holds(ground) && spansHold(spansOf(polygon, grid), grid.cellNearest(ground));
  };
  const auto isNear = [&](const BedSegment& segment) {
    const Point foot = segment.from + (segment.to - segment.from) * nearestShare(segment.from, segment.to, ground);
    const std::optional<glm::dvec2> point = viewport.project({foot.x, foot.y, segment.fromHeight});
    return (foot - ground).length() <= segment.halfWidth ||
           (point && glm::distance(*point, mousePoint()) < 0.4 * ImGui::GetFontSize());
  };
  const ShapeRecipe& recipe = *shape.recipe;
  return (recipe.polygons && std::ranges::any_of(*recipe.polygons, isInside)) ||
         std::ranges::any_of(recipe.segments, isNear);
}

std::optional<std::size_t> layerAt(LiveTerrain& liveTerrain, const Viewport& viewport, glm::dvec3 ground) {
  const Terrain& terrain = liveTerrain.terrain();
  for (const std::size_t layer : std::views::reverse(terrain.usedLayers())) {
    const std::shared_ptr<const FittedShape> shape = liveTerrain.fitOf(layer);
    if (shape && isUnderMouse(*shape, viewport, {ground.x, ground.y}, terrain.grid())) return layer;
  }
  return stampAt(terrain, ground);
}

}  // namespace

bool SelectTool::takeInput(Editor& editor, Viewport& viewport, const Platform& /*platform*/) {
  const bool isTaken = points_.takeInput(editor, viewport) || stamp_.takeInput(editor, viewport);
  if (!clicks_.follow(isTaken) || editor.workspace.vertices() == nullptr) return isTaken;
  const std::optional<glm::dvec3> ground = viewport.groundUnder(mousePoint());
  const std::optional<std::size_t> layer =
      ground ? layerAt(*editor.workspace.liveTerrain(), viewport, *ground) : std::nullopt;
  if (layer && editor.planOf(*layer) != nullptr) editor.document().select(layer);
  return false;
}

void SelectTool::draw(Editor& editor, Viewport& viewport) {
  stamp_.draw(editor, viewport);
  points_.draw(editor, viewport);
}

std::string SelectTool::hint(const Editor& editor) const {
  if (!selectedPaths(editor).empty())
    return "Drag a point to move it, or a small dot to add one. Right-click a point to pin its height or delete it.";
  const std::optional<std::size_t> selected = editor.document().selected();
  if (selected && editor.document().stack().layers[*selected].place &&
      !editor.document().stack().layers[*selected].scatter)
    return "Drag the middle to move the stamp, the knob to turn it, and a corner to size it.";
  return "Drag to orbit, right-drag to pan, and scroll to zoom. Click a road or a stamp to select it. F1 lists the "
         "keys.";
}

}  // namespace heightstack
