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
double keyAxis(const Platform& platform, int forward, int backward) {
  return (platform.isKeyDown(forward) ? 1 : 0) - (platform.isKeyDown(backward) ? 1 : 0);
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

void Navigator::followKeys(OrbitCamera& camera, const Platform& platform, bool hasKeys) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec3 push(keyAxis(platform, GLFW_KEY_D, GLFW_KEY_A), keyAxis(platform, GLFW_KEY_W, GLFW_KEY_S),
                        keyAxis(platform, GLFW_KEY_E, GLFW_KEY_Q));
  // A letter that is still down when its text field closes belongs to that field.
  keysAreTaken_ = push != glm::dvec3(0) && (keysAreTaken_ || !hasKeys);
  // The first step of a flight is kept short, since the frame before it may have been a long sleep.
  const bool wasFlying = std::exchange(flying_, push != glm::dvec3(0) && !keysAreTaken_);
  if (!flying_) return;
  const double seconds = std::min(io.DeltaTime, wasFlying ? 0.2f : 0.016f) * (io.KeyShift ? 4 : 1);
  const glm::dmat3 axes = camera.axes();
  if (camera.isTopView()) {
    camera.move(0.5 * seconds * camera.distance() * glm::dvec3(push.x, push.y, 0));
    camera.zoom(-6 * seconds * push.z, camera.target());
    return;
  }
  camera.move(seconds * clearance_ * (push.x * axes[0] - push.y * axes[2] + glm::dvec3(0, 0, push.z)));
}

void Navigator::toggleTopView(OrbitCamera& camera) {
  if (camera == framed_) askForFraming();
  if (!camera.isTopView()) beforeTopView_ = camera.direction();
  camera.lookFrom(camera.isTopView() ? beforeTopView_ : fromTheTop);
}

void Navigator::place(RenderView& renderView, const RenderView& last, const Scene& scene) {
  OrbitCamera& camera = renderView.camera;
  const double stretch = renderView.style.exaggeration / last.style.exaggeration;
  const bool reshaped = renderView.terrainArea() != last.terrainArea() || stretch != 1;
  if (std::exchange(framingAsked_, false) || (reshaped && camera == framed_)) {
    renderView.frameAll(scene);
    framed_ = camera;
    clearance_ = camera.distance() / 2;
    focusIsLost_ = false;
    return;
  }
  camera.move({0, 0, camera.target().z * (stretch - 1)});
  if (camera.target() != last.camera.target()) focusIsLost_ = true;
  if (camera != last.camera && !camera.isTopView()) keepAboveGround(renderView, scene);
}

void Navigator::keepAboveGround(RenderView& renderView, const Scene& scene) {
  const glm::dvec3 eye = renderView.camera.eye();
  // The eye is always on the side that a section cuts away, where only the floor is under it.
  const double ground = renderView.opening(scene) ? voidHeight : scene.vertices->heightAt({eye.x, eye.y});
  const double under =
      std::fmax(ground * renderView.style.exaggeration, scene.bounds(renderView.style.exaggeration).low.z);
  const double least = std::min(renderView.camera.distance(), clearance_) / 10;
  renderView.camera.move({0, 0, std::max(under + least - eye.z, 0.0)});
  // Flying keeps some pace even along the ground.
  const double slowest = std::min(4 * scene.vertices->grid().cellWidth, renderView.camera.distance());
  clearance_ = std::max(renderView.camera.eye().z - under, slowest);
}

}  // namespace heightstack
