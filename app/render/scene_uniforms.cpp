#include "app/render/scene_uniforms.hpp"

#include <glm/glm.hpp>
#include <utility>

namespace heightstack {
namespace {

std::int32_t flag(bool value) { return value ? 1 : 0; }

/// Returns a projection with reversed depth, which keeps floats precise. In perspective, depth reaches 0 at infinity.
glm::dmat4 projectionOnto(const Lens& lens, Rect pixels) {
  const glm::dvec2 half = glm::dvec2(pixels.size().width, pixels.size().height) / 2.0;
  const glm::dvec2 centre = lens.offsetOf(glm::dvec2(pixels.left, pixels.top) + half);
  glm::dmat4 projection(0);
  projection[0][0] = 1 / (half.x * lens.pixel);
  projection[1][1] = 1 / (half.y * lens.pixel);
  if (lens.orthographic) {
    projection[2][2] = 1 / lens.farthest;
    projection[3] = {-centre / half, 1, 1};
  } else {
    projection[2] = {centre / half, 0, -1};
    projection[3][2] = lens.nearest;
  }
  return projection * glm::dmat4(glm::transpose(lens.axes));
}

void setLens(SceneUniforms& uniforms, const Lens& lens, Rect pixels) {
  uniforms.offsetToClip = projectionOnto(lens, pixels);
  uniforms.right = lens.axes[0];
  uniforms.up = lens.axes[1];
  uniforms.forward = -lens.axes[2];
  uniforms.pixelSize = static_cast<float>(lens.pixel);
  uniforms.nearest = static_cast<float>(lens.nearest);
  uniforms.farthest = static_cast<float>(lens.farthest);
  uniforms.drawnSize = {pixels.size().width, pixels.size().height};
  uniforms.firstPixel = lens.offsetOf({pixels.left, pixels.bottom});
  uniforms.isOrthographic = flag(lens.orthographic);
}

/// Sets the grid's uniforms, and returns the position of the anchor cell in ground metres.
glm::dvec2 setGrid(SceneUniforms& uniforms, const Grid& grid, glm::dvec3 eye, double exaggeration) {
  const glm::dvec3 metres(grid.cellWidth, -grid.cellHeight, exaggeration);
  const glm::dvec3 northWest(0, grid.northSouth(), 0);
  const glm::dvec3 eyePlace = (eye - northWest) / metres;
  uniforms.lastCell = {grid.size.width - 1, grid.size.height - 1};
  uniforms.placePerMetre = 1.0 / metres;
  uniforms.eyePlace = eyePlace;
  uniforms.anchorCell = glm::clamp(glm::dvec2(eyePlace), glm::dvec2(0), glm::dvec2(uniforms.lastCell));
  const glm::dvec3 anchor = northWest + metres * glm::dvec3(uniforms.anchorCell, uniforms.eyePlace.z);
  uniforms.anchorOffset = anchor - eye;
  return anchor;
}

void setSection(SceneUniforms& uniforms, const Cut& cut, const Grid& grid, glm::dvec2 anchor, const Lens& lens,
                bool opens) {
  const glm::dvec2 cell(grid.cellWidth, -grid.cellHeight);
  if (!opens) {
    const auto cellAt = [&](double metres) {
      return glm::dvec2(uniforms.anchorCell) + (cut.at(metres) - anchor) / cell;
    };
    uniforms.trace = glm::dvec4(cellAt(cut.plotted.low), cellAt(cut.plotted.high));
    return;
  }
  const glm::dvec2 outward = cut.towards(lens.eye);
  uniforms.isCut = flag(true);
  uniforms.cut = glm::dvec3(outward * cell, glm::dot(anchor - cut.origin, outward));
  uniforms.alongCut = glm::dvec3(cut.along * cell, glm::dot(anchor - cut.at(cut.across.low), cut.along)) /
                      (cut.across.high - cut.across.low);
}

void setStyle(SceneUniforms& uniforms, const Scene& scene, const RenderStyle& style) {
  uniforms.toSun = unitVector(style.sun);
  const Colouring colouring = scene.colouring(style);
  uniforms.colouring = std::to_underlying(
      colouring == Colouring::materials ? Colouring::layer : std::min(colouring, Colouring::thickness));
  uniforms.isNatural = flag(colouring == Colouring::height && style.ramp == Ramp::natural);
  uniforms.hasShadows = flag(style.shadows);
  uniforms.hasWireframe = flag(style.wireframe);
  uniforms.hasDrape = flag(scene.drape != nullptr);
  if (scene.drape) {
    const Box& share = scene.drape->share();
    uniforms.drapeShare = {share.low.x, share.low.y, share.width(), share.height()};
  }
  if (scene.rivers && scene.rivers->spans(scene.vertices->grid())) {
    uniforms.hasRivers = flag(true);
    uniforms.riverPlacing = scene.rivers->placing();
    uniforms.leastRiver = scene.rivers->leastHalfWidth();
  }
  uniforms.hasWater = flag(style.water > uniforms.floorHeight);
  uniforms.waterLevel = static_cast<float>(style.water.value_or(0));
  uniforms.contourInterval = static_cast<float>(contourIntervalOf(style, scene.heights()));
  if (const std::optional<ColourScale> scale = scene.colourScale(style)) {
    uniforms.rampSpan = {scale->ends.low, 1 / (scale->ends.high - scale->ends.low)};
  }
}

}  // namespace

SceneUniforms SceneUniforms::of(const Scene& scene, const RenderView& renderView, Rect pixels) {
  const double exaggeration = renderView.style.exaggeration;
  const Lens lens = renderView.lens(scene);
  const Bounds bounds = scene.bounds(exaggeration);
  SceneUniforms uniforms;
  setLens(uniforms, lens, pixels);
  const Grid grid = scene.vertices ? scene.vertices->grid() : Grid{{2, 2}};
  const glm::dvec2 anchor = setGrid(uniforms, grid, lens.eye, exaggeration);
  uniforms.diagonal = static_cast<float>(bounds.diagonal());
  uniforms.floorHeight = static_cast<float>(bounds.low.z / exaggeration);
  uniforms.skirtPixels = static_cast<float>(3 * renderView.pixelError);
  if (scene.vertices == nullptr || scene.heights().empty()) return uniforms;

  uniforms.lowest = scene.heights().low;
  uniforms.highest = scene.heights().high;
  uniforms.voidShare = static_cast<float>(scene.heights().voids) / static_cast<float>(grid.size.cells());
  const Pyramid& map = scene.vertices->relief().heightMap();
  uniforms.cellsPerTexel = static_cast<float>(map.step());
  uniforms.mapScale = 1 / uniforms.cellsPerTexel / glm::vec2(map.paddedSize().width, map.paddedSize().height);
  setStyle(uniforms, scene, renderView.style);
  if (scene.layers) uniforms.strataLayers = static_cast<std::int32_t>(scene.layers->keys().size());
  if (const Strata* strata = scene.strata()) {
    uniforms.pathColumns = strata->pathColumns();
    uniforms.latticeSize = {strata->latticeSize().width, strata->latticeSize().height};
  }
  if (const std::optional<Cut> cut = Cut::of(renderView.style.section, grid))
    setSection(uniforms, *cut, grid, anchor, lens, renderView.opening(scene).has_value());
  return uniforms;
}

}  // namespace heightstack
