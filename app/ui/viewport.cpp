#include "app/ui/viewport.hpp"

#include <imgui.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

namespace heightstack {
namespace {

/// How long after the camera's last move the terrain is drawn in full again.
constexpr double settlingSeconds = 0.25;

std::size_t mostCellsToDraw(bool moving) {
  if (gl::isSoftware()) return moving ? 70'000 : 1'100'000;
  return moving ? 5'000'000 : 70'000'000;
}

double pixelsPerPoint() { return ImGui::GetIO().DisplayFramebufferScale.x; }

}  // namespace

Viewport::Viewport(ViewSettings settings) : settings_(settings) {
  shot_.camera = OrbitCamera::framing(Bounds::of({}, {}, 1), settings.camera, {1, 1});
}

void Viewport::setArea(Rect pixels) {
  area_ = pixels;
  shot_.size = {std::max(pixels.size().width, 1), std::max(pixels.size().height, 1)};
}

void Viewport::takeInput(const Platform& platform, bool mouseIsTaken) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantTextInput && platform.wasTyped('f', false)) framingAsked_ = true;
  if (io.WantCaptureMouse || mouseIsTaken) return;
  const OrbitCamera before = shot_.camera;
  const glm::dvec2 drag = glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) * (pixelsPerPoint() / shot_.size.height);
  const auto drags = [](ImGuiMouseButton button) {
    return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
  };
  if (drags(ImGuiMouseButton_Right) || drags(ImGuiMouseButton_Middle) ||
      (drags(ImGuiMouseButton_Left) && io.KeyShift)) {
    shot_.camera.pan(drag);
  } else if (drags(ImGuiMouseButton_Left)) {
    shot_.camera.orbit(drag);
  }
  shot_.camera.zoom(io.MouseWheel);
  if (shot_.camera != before) lastMoveTime_ = ImGui::GetTime();
}

void Viewport::frameAll(const VertexBuffer& vertices) {
  settings_.camera = shot_.camera.direction();
  shot_ = Shot::framing(vertices, settings_, shot_.size);
}

void Viewport::draw(const VertexBuffer* vertices, bool verticesChanged, bool editing) {
  if (std::exchange(framingAsked_, false) && vertices) frameAll(*vertices);
  if (verticesChanged && editing) lastMoveTime_ = ImGui::GetTime();
  shot_.mostCells = mostCellsToDraw(ImGui::GetTime() - lastMoveTime_ < settlingSeconds);
  if (verticesChanged || drawnVertices_ != vertices || drawn_ != shot_) {
    drawn_ = shot_;
    drawnVertices_ = vertices;
    renderer_.draw(vertices, shot_);
  }
  renderer_.present(area_.left, static_cast<int>(ImGui::GetIO().DisplaySize.y * pixelsPerPoint()) - area_.bottom);
}

bool Viewport::wantsFrames() const { return shot_.mostCells == mostCellsToDraw(true); }

std::optional<glm::dvec2> Viewport::project(glm::dvec3 groundMetres) const {
  groundMetres.z *= shot_.exaggeration;
  const glm::dvec4 clip = shot_.camera.worldToClip(shot_.size) * glm::dvec4(groundMetres, 1);
  if (!(clip.w > 0)) return std::nullopt;
  return glm::dvec2(area_.left + (0.5 + 0.5 * clip.x / clip.w) * shot_.size.width,
                    area_.top + (0.5 - 0.5 * clip.y / clip.w) * shot_.size.height) /
         pixelsPerPoint();
}

Ray Viewport::rayAt(glm::dvec2 windowPoint) const {
  const glm::dvec2 pixel = windowPoint * pixelsPerPoint() - glm::dvec2(area_.left, area_.top);
  const glm::dvec4 clip(2 * pixel.x / shot_.size.width - 1, 1 - 2 * pixel.y / shot_.size.height, 1, 1);
  const glm::dvec3 stretch(1, 1, shot_.exaggeration);
  return {shot_.camera.eye() / stretch,
          glm::normalize(glm::dvec3(shot_.camera.clipToRay(shot_.size) * clip) / stretch)};
}

}  // namespace heightstack
