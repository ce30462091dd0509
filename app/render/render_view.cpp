#include "app/render/render_view.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <vector>

namespace heightstack {
namespace {

/// Returns boxes that bound the terrain more tightly than one box can. Areas of only voids get no box.
std::vector<Bounds> boundingBoxesOf(const Scene& scene, double exaggeration) {
  constexpr int perSide = 48;
  const Bounds whole = scene.bounds(exaggeration);
  if (scene.heights().empty()) return {whole};
  const Size size = scene.vertices->grid().size;
  const auto cellAt = [](int share, int cells) { return static_cast<int>(std::int64_t{cells - 1} * share / perSide); };
  std::vector<Bounds> boxes;
  for (int y = 0; y < perSide; ++y) {
    for (int x = 0; x < perSide; ++x) {
      const Relief::Node ground =
          scene.vertices->relief().around({cellAt(x, size.width), cellAt(y, size.height), cellAt(x + 1, size.width) + 1,
                                           cellAt(y + 1, size.height) + 1});
      if (ground.low > ground.high) continue;
      const glm::dvec2 step = glm::dvec2(whole.high) / double{perSide};
      const glm::dvec2 corner = step * glm::dvec2(x, perSide - 1 - y);
      boxes.push_back({{corner, whole.low.z}, {corner + step, ground.high * exaggeration}});
    }
  }
  return boxes;
}

}  // namespace

Bounds Scene::bounds(double exaggeration) const {
  if (!vertices) return {};
  const Grid& grid = vertices->grid();
  const HeightRange range = heights().empty() ? HeightRange{0, 0} : heights();
  const float lowest = strata() ? std::min(range.low, strata()->lowestSeam()) : range.low;
  Bounds box{{0, 0, lowest * exaggeration},
             {stepsAlong(grid.size.width) * grid.cellWidth, stepsAlong(grid.size.height) * grid.cellHeight,
              range.high * exaggeration}};
  // The base is thinner where there are many voids, or islands would look like towers.
  const double solid = 1 - static_cast<double>(range.voids) / static_cast<double>(grid.size.cells());
  box.low.z -= std::max(0.06 * (box.high.z - box.low.z), 0.014 * solid * solid * std::hypot(box.high.x, box.high.y));
  return box;
}

Colouring Scene::colouring(const RenderStyle& style) const {
  if (style.colouring == Colouring::materials && (layers == nullptr || layers->materials().empty()))
    return Colouring::height;
  const bool isMapped = LayerMap::shows(style.colouring);
  const bool isReady = layerMap() != nullptr && layerMap()->colouring() == style.colouring;
  return isMapped && !isReady ? Colouring::plain : style.colouring;
}

std::optional<ColourScale> Scene::colourScale(const RenderStyle& style) const {
  if (!vertices) return std::nullopt;
  RenderStyle shown = style;
  shown.colouring = colouring(style);
  return colourScaleOf(shown, heights(), vertices->relief().meanHeight(),
                       layerMap() ? layerMap()->earthworks().thicknesses : HeightRange{});
}

RenderView RenderView::framing(const Scene& scene, const ViewSettings& settings, Size size) {
  RenderView renderView{size, {}, settings.style, std::max(std::min(size.height / 54.0, size.width / 72.0), 13.0)};
  renderView.camera.lookFrom(settings.camera);
  renderView.frameAll(scene);
  return renderView;
}

void RenderView::frameAll(const Scene& scene) {
  Direction direction = camera.direction();
  direction.elevation = std::max(direction.elevation, 0.0);
  // Water fills the whole block, including its voids.
  std::vector<Bounds> boxes = boundingBoxesOf(scene, style.exaggeration);
  if (const double level = style.water.value_or(-HeightRange::infinity) * style.exaggeration; level > boxes[0].low.z) {
    const Bounds whole = scene.bounds(style.exaggeration);
    for (const double x : {0.0, whole.high.x}) {
      for (const double y : {0.0, whole.high.y})
        boxes.push_back({{x, y, whole.low.z}, {x, y, std::min(level, whole.high.z + whole.diagonal())}});
    }
  }
  camera = OrbitCamera::framing(boxes, direction, size, terrainArea());

  // The top view fills its corners, so it is placed below the legend and the scale bar, or between them.
  if (camera.isTopView() && isAnnotated()) {
    const auto side = static_cast<int>(15.5 * textSize);
    const Rect whole = terrainArea();
    camera =
        OrbitCamera::framing(boxes, direction, size, {0, static_cast<int>(6 * textSize), whole.right, whole.bottom});
    const OrbitCamera between =
        OrbitCamera::framing(boxes, direction, size, {side, 0, whole.right - side, whole.bottom});
    if (between.distance() < camera.distance()) camera = between;
  }

  // The camera frames only what the cut leaves, unless that would move the eye across the cut.
  const std::optional<Cut> cut = opening(scene);
  if (!cut) return;
  const glm::dvec2 outward = cut->towards(camera.eye());
  std::erase_if(boxes, [&](const Bounds& box) {
    return glm::dot(glm::dvec2(box.centre()) - cut->origin, outward) > box.reachAlong({outward, 0});
  });
  if (boxes.empty()) return;
  const OrbitCamera closer = OrbitCamera::framing(boxes, direction, size, terrainArea());
  if (cut->towards(closer.eye()) == outward) camera = closer;
}

Rect RenderView::terrainArea() const {
  const double plot = style.section && isAnnotated() ? std::min(14 * textSize, 0.35 * size.height) : 0;
  return {0, 0, size.width, size.height - static_cast<int>(plot)};
}

std::optional<Cut> RenderView::opening(const Scene& scene) const {
  if (scene.vertices == nullptr || camera.isTopView()) return std::nullopt;
  const Grid& grid = scene.vertices->grid();
  const std::optional<Cut> cut = Cut::of(style.section, grid);
  if (!cut) return std::nullopt;
  const glm::dvec2 half = glm::dvec2(grid.eastWest(), grid.northSouth()) / 2.0;
  const glm::dvec2 outward = cut->towards(camera.eye());
  const double depthLeft = glm::dot(half, glm::abs(outward)) - glm::dot(half - cut->origin, outward);
  return depthLeft > std::min(grid.cellWidth, grid.cellHeight) / 10 ? cut : std::nullopt;
}

bool RenderView::isAnnotated() const {
  return style.annotations && size.width >= 32 * textSize && size.height >= 24 * textSize;
}

}  // namespace heightstack
