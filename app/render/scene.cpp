#include "app/render/scene.hpp"

#include <glm/glm.hpp>

namespace heightstack {
namespace {

std::int32_t flag(bool value) { return value ? 1 : 0; }

/// Depth falls from 1 to 0, in perspective at infinity, which keeps it precise in floats.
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

void setLens(Scene& scene, const Lens& lens, Rect pixels) {
  scene.offsetToClip = projectionOnto(lens, pixels);
  scene.right = lens.axes[0];
  scene.up = lens.axes[1];
  scene.forward = -lens.axes[2];
  scene.pixelSize = static_cast<float>(lens.pixel);
  scene.nearest = static_cast<float>(lens.nearest);
  scene.farthest = static_cast<float>(lens.farthest);
  scene.drawnSize = {pixels.size().width, pixels.size().height};
  scene.firstPixel = lens.offsetOf({pixels.left, pixels.bottom});
  scene.isOrthographic = flag(lens.orthographic);
}

/// Gives the anchor cell's place in ground metres.
glm::dvec2 setGrid(Scene& scene, const Grid& grid, glm::dvec3 eye, double exaggeration) {
  const glm::dvec3 metres(grid.cellWidth, -grid.cellHeight, exaggeration);
  const glm::dvec3 northWest(0, grid.northSouth(), 0);
  const glm::dvec3 eyePlace = (eye - northWest) / metres;
  scene.lastCell = {grid.size.width - 1, grid.size.height - 1};
  scene.placePerMetre = 1.0 / metres;
  scene.eyePlace = eyePlace;
  scene.anchorCell = glm::clamp(glm::dvec2(eyePlace), glm::dvec2(0), glm::dvec2(scene.lastCell));
  const glm::dvec3 anchor = northWest + metres * glm::dvec3(scene.anchorCell, scene.eyePlace.z);
  scene.anchorOffset = anchor - eye;
  return anchor;
}

void setSection(Scene& scene, const Cut& cut, const Grid& grid, glm::dvec2 anchor, const Lens& lens, bool opens) {
  const glm::dvec2 cell(grid.cellWidth, -grid.cellHeight);
  if (!opens) {
    const auto cellAt = [&](double metres) { return glm::dvec2(scene.anchorCell) + (cut.at(metres) - anchor) / cell; };
    scene.trace = glm::dvec4(cellAt(cut.plotted.low), cellAt(cut.plotted.high));
    return;
  }
  const glm::dvec2 outward = cut.towards(lens.eye);
  scene.isCut = flag(true);
  scene.cut = glm::dvec3(outward * cell, glm::dot(anchor - cut.origin, outward));
  scene.alongCut = glm::dvec3(cut.along * cell, glm::dot(anchor - cut.at(cut.across.low), cut.along)) /
                   (cut.across.high - cut.across.low);
}

void setLook(Scene& scene, const Subject& subject, const Look& look) {
  scene.toSun = unitVector(look.sun);
  scene.colouring = static_cast<std::int32_t>(subject.colouring(look));
  scene.isNatural = flag(look.colouring == Colouring::height && look.ramp == Ramp::natural);
  scene.hasShadows = flag(look.shadows);
  scene.hasWireframe = flag(look.wireframe);
  scene.hasDrape = flag(subject.drape != nullptr);
  if (subject.drape) {
    const Box& share = subject.drape->share();
    scene.drapeShare = {share.low.x, share.low.y, share.width(), share.height()};
  }
  scene.hasWater = flag(look.water > scene.floorHeight);
  scene.waterLevel = static_cast<float>(look.water.value_or(0));
  scene.contourInterval = static_cast<float>(contourIntervalOf(look, subject.heights()));
  if (const std::optional<ColourScale> scale = subject.colourScale(look)) {
    scene.rampSpan = {scale->ends.low, 1 / (scale->ends.high - scale->ends.low)};
  }
}

}  // namespace

Scene Scene::of(const Subject& subject, const Shot& shot, Rect pixels) {
  const double exaggeration = shot.look.exaggeration;
  const Lens lens = shot.lens(subject);
  const Bounds bounds = subject.bounds(exaggeration);
  Scene scene;
  setLens(scene, lens, pixels);
  const Grid grid = subject.vertices ? subject.vertices->grid() : Grid{{2, 2}};
  const glm::dvec2 anchor = setGrid(scene, grid, lens.eye, exaggeration);
  scene.diagonal = static_cast<float>(bounds.diagonal());
  scene.floorHeight = static_cast<float>(bounds.low.z / exaggeration);
  scene.skirtPixels = static_cast<float>(3 * shot.pixelError);
  if (subject.vertices == nullptr || subject.heights().empty()) return scene;

  scene.lowest = subject.heights().low;
  scene.highest = subject.heights().high;
  scene.voidShare = static_cast<float>(subject.heights().voids) / static_cast<float>(grid.size.cells());
  const Pyramid& map = subject.vertices->relief().heightMap();
  scene.cellsPerTexel = static_cast<float>(map.step());
  scene.mapScale = 1 / scene.cellsPerTexel / glm::vec2(map.paddedSize().width, map.paddedSize().height);
  setLook(scene, subject, shot.look);
  if (subject.layers) scene.strataLayers = static_cast<std::int32_t>(subject.layers->keys().size());
  if (const Strata* strata = subject.strata()) {
    scene.pathColumns = strata->pathColumns();
    scene.latticeSize = {strata->latticeSize().width, strata->latticeSize().height};
  }
  if (const std::optional<Cut> cut = Cut::of(shot.look.section, grid))
    setSection(scene, *cut, grid, anchor, lens, shot.opening(subject).has_value());
  return scene;
}

}  // namespace heightstack
