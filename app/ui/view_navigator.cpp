#include "app/ui/view_navigator.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

namespace heightstack {
namespace {

bool isDragging(ImGuiMouseButton button) { return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button); }

/// GLFW names keys by where they lie, so that flying has the same shape on any keyboard.
double keyAxis(int forward, int backward) {
  return (ImGui::IsKeyDown(forward) ? 1 : 0) - (ImGui::IsKeyDown(backward) ? 1 : 0);
}

}  // namespace

void Navigator::followMouse(OrbitCamera& camera, const Pointer& pointer) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 drag = pointer.moved / static_cast<double>(pointer.lens.size.height);
  const bool left = isDragging(ImGuiMouseButton_Left);
  if (isDragging(ImGuiMouseButton_Right) || isDragging(ImGuiMouseButton_Middle) || (left && io.KeyShift)) {
    pan(camera, pointer);
    return;
  }
  grip_.reset();
  if (left && (io.KeyCtrl || flying_)) {
    camera.lookAround(drag);
  } else if (left && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3)) {
    camera.orbit(drag);
  } else if (io.MouseWheel != 0) {
    const glm::dvec3 towards = pointer.ground.value_or(pointer.lens.pointAt(pointer.pixel, camera.distance()));
    camera.focusAt(pointer.lens.depthOf(towards));
    camera.zoom(io.MouseWheel, {towards.x, towards.y, camera.isTopView() ? camera.target().z : towards.z});
  }
}

void Navigator::pan(OrbitCamera& camera, const Pointer& pointer) {
  const Lens& lens = pointer.lens;
  if (!grip_) {
    const double depth = pointer.ground ? lens.depthOf(*pointer.ground) : camera.distance();
    const glm::dvec2 start = pointer.pixel - pointer.moved;
    // Near the horizon, sliding over the ground would fling the camera away.
    const bool looksDown = lens.rayThrough(start).direction.z < -0.15;
    grip_ = {lens.pointAt(start, depth), looksDown ? glm::dvec3(0, 0, 1) : lens.axes[2]};
  }
  const Ray ray = lens.rayThrough(pointer.pixel);
  const double approach = -glm::dot(ray.direction, grip_->normal);
  if (approach < 0.05 || pointer.moved == glm::dvec2(0)) return;
  camera.move(grip_->point - ray.at(glm::dot(ray.origin - grip_->point, grip_->normal) / approach));
}

void Navigator::followKeys(OrbitCamera& camera, double clearance) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec3 push(keyAxis(GLFW_KEY_D, GLFW_KEY_A), keyAxis(GLFW_KEY_W, GLFW_KEY_S),
                        keyAxis(GLFW_KEY_E, GLFW_KEY_Q));
  // The frame before the first may have been a long sleep.
  const bool wasFlying = std::exchange(flying_, push != glm::dvec3(0) && !io.KeyCtrl && !io.WantTextInput);
  if (!flying_) return;
  const double seconds = std::min(io.DeltaTime, wasFlying ? 0.2f : 0.016f) * (io.KeyShift ? 4 : 1);
  const glm::dmat3 axes = camera.axes();
  if (camera.isTopView()) {
    camera.move(0.5 * seconds * camera.distance() * glm::dvec3(push.x, push.y, 0));
    camera.zoom(-6 * seconds * push.z, camera.target());
    return;
  }
  camera.move(seconds * clearance * (push.x * axes[0] - push.y * axes[2] + glm::dvec3(0, 0, push.z)));
}

}  // namespace heightstack
