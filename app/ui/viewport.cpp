#include "app/ui/viewport.hpp"

#include <imgui.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

namespace heightstack {
namespace {

/// How long after the camera's last move the terrain is drawn in full again.
constexpr double settlingSeconds = 0.25;

}  // namespace

Viewport::Viewport(ViewSettings settings) : shot_{.size = {1, 1}, .look = std::move(settings.look)} {
  shot_.camera.lookFrom(settings.camera);
}

void Viewport::setArea(Rect pixels) {
  area_ = pixels;
  shot_.size = {std::max(pixels.size().width, 1), std::max(pixels.size().height, 1)};
  shot_.textSize = ImGui::GetFontSize() * pixelsPerPoint();
}

void Viewport::takeInput(const Platform& platform, bool mouseIsTaken) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantTextInput && platform.wasTyped('f', false)) framingAsked_ = true;
  const OrbitCamera before = shot_.camera;
  if (!io.WantCaptureMouse && !mouseIsTaken) {
    const glm::dvec2 pixel = pixelOf({io.MousePos.x, io.MousePos.y});
    navigator_.followMouse(
        shot_.camera,
        {lens(), pixel, glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) * pixelsPerPoint(), screen_.pointAt(pixel)});
  }
  navigator_.followKeys(shot_.camera, clearance_);
  if (shot_.camera != before) lastMoveTime_ = ImGui::GetTime();
  if (shot_.camera.target() != before.target()) focusIsStale_ = true;
}

void Viewport::frameAll(const VertexBuffer& vertices) {
  shot_.frameAll({.vertices = &vertices});
  framingAsked_ = true;  // Again once the strata are known, which may lower the floor.
}

void Viewport::setLayers(Composite& composite, std::vector<LayerKey> keys) {
  composite_ = &composite;
  keys_ = std::move(keys);
}

bool Viewport::followLayers(const VertexBuffer& vertices, Composite* composite) {
  if (!layerViews_[0].follows(vertices) && (composite || layerViews_[1].follows(vertices))) {
    std::swap(layerViews_[0], layerViews_[1]);
  }
  return composite && layerViews_[0].follow(*composite, keys_, vertices, shot_.look, std::chrono::milliseconds(25));
}

void Viewport::draw(const VertexBuffer* vertices, bool verticesChanged, bool editing) {
  Composite* composite = std::exchange(composite_, nullptr);
  const bool layersChanged = vertices && followLayers(*vertices, composite);
  const VertexBuffer::Revision revision = vertices ? vertices->revision() : VertexBuffer::Revision{};
  const bool changed = std::exchange(drawnRevision_, revision) != revision || verticesChanged || layersChanged;
  if (changed && editing) lastMoveTime_ = ImGui::GetTime();
  const bool moving = ImGui::GetTime() - lastMoveTime_ < settlingSeconds;

  const Subject subject{vertices, vertices && layerViews_[0].follows(*vertices) ? layerViews_.data() : nullptr};
  if (std::exchange(framingAsked_, false) && vertices) {
    shot_.frameAll(subject);
    focusIsStale_ = false;
  }
  bounds_ = subject.bounds(shot_.look.exaggeration);
  if (vertices && shot_.camera.eye() != checkedEye_) keepAboveGround(*vertices);
  // The camera turns about the ground in the picture's middle, and the scale bar holds there.
  if (!moving && std::exchange(focusIsStale_, false)) {
    const std::optional<glm::dvec3> middle = screen_.pointAt(glm::dvec2(shot_.size.width, shot_.size.height) / 2.0);
    if (middle) shot_.camera.focusAt(lens().depthOf(*middle));
  }
  screen_.show(subject, shot_, area_, changed, moving);
}

void Viewport::keepAboveGround(const VertexBuffer& vertices) {
  if (shot_.camera.isTopView()) return;
  const glm::dvec3 eye = shot_.camera.eye();
  const double ground = std::fmax(vertices.heightAt({eye.x, eye.y}) * shot_.look.exaggeration, bounds_.low.z);
  const double least = std::min(shot_.camera.distance(), clearance_) / 10;
  shot_.camera.move({0, 0, std::max(ground + least - eye.z, 0.0)});
  checkedEye_ = shot_.camera.eye();
  clearance_ = std::max(checkedEye_.z - ground, std::min(vertices.grid().cellWidth, shot_.camera.distance()));
}

bool Viewport::wantsFrames() const {
  return screen_.showsDraft() || navigator_.isFlying() || focusIsStale_ || layerViews_[0].isStale();
}

glm::dvec2 Viewport::pixelOf(glm::dvec2 windowPoint) const {
  return windowPoint * pixelsPerPoint() - glm::dvec2(area_.left, area_.top);
}

std::optional<glm::dvec2> Viewport::project(glm::dvec3 groundMetres) const {
  const std::optional<glm::dvec2> pixel = lens().pixelOf(groundMetres * glm::dvec3(1, 1, shot_.look.exaggeration));
  if (!pixel) return std::nullopt;
  return (*pixel + glm::dvec2(area_.left, area_.top)) / pixelsPerPoint();
}

Ray Viewport::rayAt(glm::dvec2 windowPoint) const {
  const Ray ray = lens().rayThrough(pixelOf(windowPoint));
  const glm::dvec3 stretch(1, 1, shot_.look.exaggeration);
  return {ray.origin / stretch, glm::normalize(ray.direction / stretch)};
}

}  // namespace heightstack
