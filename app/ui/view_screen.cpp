#include "app/ui/view_screen.hpp"

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "app/render/annotations.hpp"

namespace heightstack {

double pixelsPerPoint() { return ImGui::GetIO().DisplayFramebufferScale.x; }

void Screen::show(const Subject& subject, const Shot& shot, Rect area, bool changed, bool hurry) {
  if (changed || drawn_ != shot || (showsDraft() && !hurry)) {
    drawn_ = shot;
    draw(subject, shot, hurry ? draftShrink_ : 1);
    makeCards(subject, shot);
  }
  const auto height = static_cast<int>(std::lround(ImGui::GetIO().DisplaySize.y * pixelsPerPoint()));
  renderer_.present({area.left, height - area.bottom, area.right, height - area.top});

  const auto point = [&](int x, int y) {
    return ImVec2(static_cast<float>((area.left + x) / pixelsPerPoint()),
                  static_cast<float>((area.top + y) / pixelsPerPoint()));
  };
  for (const auto& [place, texture] : cards_) {
    ImGui::GetBackgroundDrawList()->AddImage(std::bit_cast<ImTextureID>(std::uintptr_t{texture.name()}),
                                             point(place.left, place.top), point(place.right, place.bottom));
  }
}

void Screen::draw(const Subject& subject, const Shot& shot, double shrink) {
  shrunk_ = shrink;
  lens_ = shot.lens(subject);
  Shot taken = shot;
  taken.size = {std::max(static_cast<int>(std::lround(shot.size.width / shrink)), 1),
                std::max(static_cast<int>(std::lround(shot.size.height / shrink)), 1)};
  if (showsDraft()) taken.pixelError *= 2;

  const auto start = std::chrono::steady_clock::now();
  renderer_.draw(subject, taken);
  glFinish();
  seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  // Time goes with the count of pixels. Small errors are left, so that drafts do not flicker between sizes.
  constexpr double draftSeconds = 0.04;
  const double fitting = shrink * std::sqrt(seconds_ / draftSeconds);
  if (subject.vertices && std::abs(fitting / draftShrink_ - 1) > 0.25) draftShrink_ = std::clamp(fitting, 1.0, 4.0);
}

void Screen::makeCards(const Subject& subject, const Shot& shot) {
  cards_.clear();
  for (const Canvas& canvas : annotationsOf(subject, shot)) {
    const Size size = canvas.place().size();
    cards_.push_back({canvas.place(), gl::makeTexture(size, GL_RGBA8)});
    glTextureSubImage2D(cards_.back().texture.name(), 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        canvas.pixels().data());
  }
}

std::optional<glm::dvec3> Screen::pointAt(glm::dvec2 pixel) const {
  const std::optional<double> depth = renderer_.depthAt(pixel / shrunk_);
  return depth ? std::optional(lens_.pointAt(pixel, *depth)) : std::nullopt;
}

Picture Screen::photograph(const Subject& subject, const Shot& shot) {
  drawn_.reset();
  return renderer_.photograph(subject, shot);
}

}  // namespace heightstack
