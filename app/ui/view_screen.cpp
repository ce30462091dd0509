#include "app/ui/view_screen.hpp"

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <glm/glm.hpp>

#include "app/render/annotations.hpp"
#include "app/ui/view_widgets.hpp"

namespace heightstack {

std::optional<glm::dvec3> GroundPicture::pointAt(glm::dvec2 windowPoint) const {
  const glm::dvec2 pixel = (windowPoint - corner) * pixelsPerPoint();
  const glm::dvec2 drawn = pixel / shrunk;
  if (!(drawn.x >= 0 && drawn.x < size.width && drawn.y >= 0 && drawn.y < size.height)) return std::nullopt;
  const float depth = depths[static_cast<std::size_t>(size.height - 1 - static_cast<int>(drawn.y)) * size.width +
                             static_cast<int>(drawn.x)];
  return depth > 0 ? std::optional(lens.pointAt(pixel, depth) / glm::dvec3(1, 1, exaggeration)) : std::nullopt;
}

OverlayTexture::OverlayTexture(const Canvas& canvas)
    : place(canvas.place()), texture(gl::makeTexture(place.size(), GL_RGBA8)) {
  glTextureSubImage2D(texture.name(), 0, 0, 0, place.size().width, place.size().height, GL_RGBA, GL_UNSIGNED_BYTE,
                      canvas.pixels().data());
}

void OverlayTexture::show(Rect area) const {
  const auto point = [&](int x, int y) {
    return windowPointOf(glm::dvec2(area.left + x, area.top + y) / pixelsPerPoint());
  };
  // The panel is drawn in a window, so that it covers what is on the background, such as a stamp's handles.
  ImGui::SetNextWindowPos(point(0, 0));
  ImGui::SetNextWindowSize(windowPointOf(glm::dvec2(area.size().width, area.size().height) / pixelsPerPoint()));
  ImGui::Begin("cards", nullptr,
               fixedWindow | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::GetWindowDrawList()->AddImage(std::bit_cast<ImTextureID>(std::uintptr_t{texture.name()}),
                                       point(place.left, place.top), point(place.right, place.bottom));
  ImGui::End();
}

void Screen::show(const Scene& scene, const RenderView& renderView, Rect area, bool changed, bool hurry) {
  if (changed || drawn_ != renderView || (showsDraft() && !hurry)) {
    drawn_ = renderView;
    // Sky alone has no detail, and must not slow down the loading of a terrain.
    const double shrink = hurry ? draftShrink_ : 1;
    draw(scene, renderView, scene.vertices ? shrink : 8);
    showsDraft_ = scene.vertices != nullptr && shrink > 1;
    panels_.clear();
    for (const Canvas& canvas : annotationsOf(scene, renderView)) panels_.emplace_back(canvas);
  }
  const auto height = static_cast<int>(std::lround(ImGui::GetIO().DisplaySize.y * pixelsPerPoint()));
  renderer_.present({area.left, height - area.bottom, area.right, height - area.top});
  for (const OverlayTexture& overlayPanel : panels_) overlayPanel.show(area);
}

void Screen::showAlso(const Canvas& canvas, Rect area) { transientPanel_.emplace(canvas).show(area); }

void Screen::draw(const Scene& scene, const RenderView& renderView, double shrink) {
  shrunk_ = shrink;
  lens_ = renderView.lens(scene);
  RenderView taken = renderView;
  taken.size = {std::max(static_cast<int>(std::lround(renderView.size.width / shrink)), 1),
                std::max(static_cast<int>(std::lround(renderView.size.height / shrink)), 1)};
  if (shrink > 1) taken.pixelError *= 2;

  const auto start = std::chrono::steady_clock::now();
  renderer_.draw(scene, taken);
  glFinish();
  seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  // Time goes with the count of pixels. Small errors are left, so that drafts do not flicker between sizes.
  constexpr double draftSeconds = 0.04;
  const double wantedShrink = shrink * std::sqrt(seconds_ / draftSeconds);
  if (scene.vertices && std::abs(wantedShrink / draftShrink_ - 1) > 0.25)
    draftShrink_ = std::clamp(wantedShrink, 1.0, 4.0);
}

std::optional<glm::dvec3> Screen::pointAt(glm::dvec2 pixel) const {
  const std::optional<double> depth = renderer_.depthAt(pixel / shrunk_);
  return depth ? std::optional(lens_.pointAt(pixel, *depth)) : std::nullopt;
}

Picture Screen::renderToImage(const Scene& scene, RenderView renderView) {
  drawn_.reset();
  renderView.hasKey = true;
  return renderer_.renderToImage(scene, renderView);
}

}  // namespace heightstack
