#include "app/ui/viewport.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

#include "app/gis/ground.hpp"
#include "app/render/section_plot.hpp"
#include "app/support/wording.hpp"
#include "app/ui/view_widgets.hpp"

namespace heightstack {
namespace {

/// Shows a notice just above a window point. The mouse passes through it.
void showNotice(const std::string& words, glm::dvec2 above, float room) {
  const float em = ImGui::GetFontSize();
  ImGui::SetNextWindowPos(windowPointOf(above - glm::dvec2(0, 0.8 * em)), ImGuiCond_Always, {0.5f, 1});
  ImGui::SetNextWindowSize({std::min(ImGui::CalcTextSize(words.c_str()).x + 2 * em, room - 2 * em), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.4f * em);
  ImGui::Begin("notice", nullptr, fixedWindow | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
  wrappedText(words);
  ImGui::End();
  ImGui::PopStyleVar();
}

}  // namespace

Viewport::Viewport() : renderView_{.size = {1, 1}, .hasKey = false}, lastRenderView_(renderView_) {
  renderView_.camera.lookFrom(given_.camera);
}

void Viewport::setView(const ViewSettings& view) {
  given_ = view;
  renderView_.style = view.style;
  renderView_.camera.lookFrom(view.camera);
  if (view.drape != drape_.path()) drape_.ask(view.drape);
}

ViewSettings Viewport::view() const {
  ViewSettings view = given_;
  view.style = renderView_.style;
  // A drape that is missing for now stays in the stack file.
  if (!drape_.isBusy() && !drape_.hasFailed()) view.drape = drape_.path();
  const auto [azimuth, elevation] = renderView_.camera.direction();
  if (std::abs(std::remainder(azimuth - given_.camera.azimuth, 360)) + std::abs(elevation - given_.camera.elevation) >
      1e-3)
    view.camera = {std::fmod(std::fmod(std::round(azimuth), 360) + 360, 360),
                   std::clamp(std::round(elevation), 0.0, 90.0)};
  return view;
}

void Viewport::setArea(Rect pixels) {
  area_ = pixels;
  renderView_.size = {std::max(pixels.size().width, 1), std::max(pixels.size().height, 1)};
  renderView_.textSize = ImGui::GetFontSize() * pixelsPerPoint();
}

void Viewport::takeInput(const Platform& platform, bool mouseIsTaken) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool hasKeys = !io.WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (hasKeys) takeKeys(platform);
  const OrbitCamera before = renderView_.camera;
  hoveredPixel_.reset();
  if (!io.WantCaptureMouse && !mouseIsTaken && ImGui::IsMousePosValid()) {
    const glm::dvec2 pixel = pixelOf({io.MousePos.x, io.MousePos.y});
    const Navigator::Pointer pointer{lens(), pixel, glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) * pixelsPerPoint(),
                                     screen_.pointAt(pixel)};
    if (!sketch_.isActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left))
      navigator_.followMouse(renderView_.camera, pointer);
    if (const auto section = sketch_.follow(pointer, bounds_.centre().z)) renderView_.style.section = section;
    if (pixel.y < renderView_.terrainArea().bottom) hoveredPixel_ = pixel;
  }
  navigator_.followKeys(renderView_.camera, platform, hasKeys && !mouseIsTaken);
  if (renderView_.camera != before) lastMoveTime_ = ImGui::GetTime();
}

void Viewport::takeKeys(const Platform& platform) {
  if (platform.wasTyped('f', false)) frameAll();
  if (platform.wasTyped('t', false)) toggleTopView();
  if (platform.wasTyped('p', false)) takeScreenshot();

  if (!platform.wasTyped('x', false)) return;
  if (sketch_.isActive() || renderView_.style.section) {
    sketch_.stop();
    renderView_.style.section.reset();
  } else {
    startSection();
  }
}

void Viewport::startSection() {
  renderView_.style.section.reset();
  sketch_.start();
}

void Viewport::setGridSpec(const GridSpec& gridSpec) {
  drape_.setGridSpec(gridSpec);
  grid_ = gridSpec.grid;
  if (gridSpec.place == place_) return;
  place_ = gridSpec.place;
  trueNorth_ = gridSpec.place ? trueNorthOn(*gridSpec.place, gridSpec.grid.size) : 0;
}

void Viewport::setLayers(Composite& composite, std::vector<LayerKey> keys, std::vector<LayerKey> materials) {
  composite_ = &composite;
  materials_ = std::move(materials);
  keys_ = std::move(keys);
}

void Viewport::draw(const VertexBuffer* vertices, bool verticesChanged, bool editing) {
  Composite* composite = std::exchange(composite_, nullptr);
  const VertexBuffer::Revision revision = vertices ? vertices->revision() : VertexBuffer::Revision{};
  bool changed = std::exchange(drawnRevision_, revision) != revision || verticesChanged;
  changed |= followBackgroundWork(vertices);
  if (!vertices) layerViews_ = {};
  changed |= vertices != nullptr && followLayers(*vertices, composite);
  if ((changed && editing) || (renderView_.style != lastRenderView_.style && ImGui::IsAnyItemActive()) ||
      (renderView_.size != lastRenderView_.size && !heights_.empty())) {
    lastMoveTime_ = ImGui::GetTime();
  }

  const bool hasLayers = vertices != nullptr && layerViews_[0].follows(*vertices);
  const Scene scene{vertices, hasLayers ? layerViews_.data() : nullptr, drape_.drape(), trueNorth_, rivers_.map()};
  heights_ = scene.heights();
  bounds_ = scene.bounds(renderView_.style.exaggeration);
  if (vertices) navigator_.place(renderView_, lastRenderView_, scene);
  // The camera turns about the ground in the picture's middle, and the scale bar holds there.
  if (!isMoving() && navigator_.takeLostFocus()) {
    const std::optional<glm::dvec3> middle =
        screen_.pointAt(glm::dvec2(renderView_.size.width, renderView_.size.height) / 2.0);
    if (middle) renderView_.camera.focusAt(lens().depthOf(*middle));
  }
  lastRenderView_ = renderView_;
  if (std::exchange(screenshotAsked_, false)) {
    tell("Saved " + saveScreenshot(screen_.renderToImage(scene, renderView_)).string());
  }
  screen_.show(scene, renderView_, area_, changed, isMoving());

  const std::optional<glm::dvec3> hovered =
      hoveredPixel_ && !isMoving() ? screen_.pointAt(*hoveredPixel_) : std::nullopt;
  readout_ = hovered && composite && composite->layerCount() == keys_.size()
                 ? std::optional(Readout::at(*composite, *hovered))
                 : std::nullopt;
  showOverlays();
}

bool Viewport::followLayers(const VertexBuffer& vertices, Composite* composite) {
  if (!layerViews_[0].follows(vertices) && (composite || layerViews_[1].follows(vertices))) {
    std::swap(layerViews_[0], layerViews_[1]);
  }
  if (layerViews_[1].keys() != keys_) layerViews_[1] = {};
  if (composite == nullptr) return false;
  layerViews_[0].setMaterials(materials_);
  return layerViews_[0].follow(*composite, keys_, vertices, renderView_.style, std::chrono::milliseconds(25));
}

bool Viewport::followBackgroundWork(const VertexBuffer* vertices) {
  bool changed = false;
  try {
    changed = drape_.advance();
    changed |= rivers_.advance(vertices, renderView_.style);
  } catch (const std::exception& failure) {
    tell(failure.what());
  }
  return changed;
}

void Viewport::showOverlays() {
  constexpr double noticeSeconds = 6;
  if (readout_ && hoveredPixel_) screen_.showAlso(panelOf(*readout_, keys_, renderView_, *hoveredPixel_), area_);

  if (ImGui::GetTime() - noticeTime_ > noticeSeconds) notice_.clear();
  if (!notice_.empty()) {
    showNotice(notice_, windowPointAt({renderView_.size.width / 2.0, renderView_.terrainArea().bottom}),
               static_cast<float>(renderView_.size.width / pixelsPerPoint()));
  }
  sketch_.show(lens(), windowPointAt({0, 0}));
}

void Viewport::showProfile(const std::shared_ptr<const FittedShape>& shape, Colour colour) {
  const double em = renderView_.textSize;
  const Size size = renderView_.size;
  const auto margin = static_cast<int>(0.8 * em);
  const Rect place{std::max(size.width - static_cast<int>(30 * em), margin), size.height - static_cast<int>(8.5 * em),
                   size.width - margin, size.height - margin};
  if (shape->courses.empty() || renderView_.style.section || !renderView_.style.annotations ||
      place.size().width < 16 * em)
    return;
  if (std::exchange(plottedShape_, shape) != shape || !profile_ || profile_->place != place) {
    const auto longest = std::ranges::max_element(shape->courses, {},
                                                  [](const Course& course) { return course.stations.back().distance; });
    profile_.emplace(plotCourse(*longest, glm::vec3(colour.rgb[0], colour.rgb[1], colour.rgb[2]) / 255.0f, place, em));
  }
  if (profile_) profile_->show(area_);
}

void Viewport::tell(const std::string& notice) {
  notice_ = wordedAsLabels(notice);
  noticeTime_ = ImGui::GetTime();
}

bool Viewport::isMoving() const {
  constexpr double settlingSeconds = 0.25;
  return ImGui::GetTime() - lastMoveTime_ < settlingSeconds;
}

bool Viewport::wantsFrames() const {
  return isMoving() || screen_.showsDraft() || navigator_.isFlying() || layerViews_[0].isStale() || drape_.isBusy() ||
         rivers_.isBusy() || !notice_.empty();
}

glm::dvec2 Viewport::pixelOf(glm::dvec2 windowPoint) const {
  return windowPoint * pixelsPerPoint() - glm::dvec2(area_.left, area_.top);
}

glm::dvec2 Viewport::windowPointAt(glm::dvec2 pixel) const {
  return (pixel + glm::dvec2(area_.left, area_.top)) / pixelsPerPoint();
}

std::optional<glm::dvec2> Viewport::project(glm::dvec3 groundMetres) const {
  const std::optional<glm::dvec2> pixel =
      lens().pixelOf(groundMetres * glm::dvec3(1, 1, renderView_.style.exaggeration));
  return pixel ? std::optional(windowPointAt(*pixel)) : std::nullopt;
}

std::optional<glm::dvec3> Viewport::groundUnder(glm::dvec2 windowPoint) const {
  const std::optional<glm::dvec3> point =
      ImGui::GetIO().WantCaptureMouse ? std::nullopt : screen_.pointAt(pixelOf(windowPoint));
  return point ? std::optional(*point / glm::dvec3(1, 1, renderView_.style.exaggeration)) : std::nullopt;
}

Ray Viewport::rayAt(glm::dvec2 windowPoint) const {
  const Ray ray = lens().rayThrough(pixelOf(windowPoint));
  const glm::dvec3 stretch(1, 1, renderView_.style.exaggeration);
  return {ray.origin / stretch, glm::normalize(ray.direction / stretch)};
}

}  // namespace heightstack
