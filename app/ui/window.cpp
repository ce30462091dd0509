#include "app/ui/window.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/ui/panel.hpp"

namespace heightstack {
namespace {

/// How long after the camera's last move the terrain is drawn in full again.
constexpr double settlingSeconds = 0.25;

std::size_t mostCellsToDraw(bool moving) {
  if (gl::isSoftware()) return moving ? 70'000 : 1'100'000;
  return moving ? 5'000'000 : 70'000'000;
}

std::string titleFor(const std::vector<std::filesystem::path>& paths) {
  const std::filesystem::path first = absolute(paths.front()).lexically_normal();
  const std::string name = (first.has_filename() ? first : first.parent_path()).filename().string();
  return name + (paths.size() > 1 ? " and more" : "") + " - Heightstack";
}

}  // namespace

Window::Window(Inputs inputs, Resources resources, ViewSettings view)
    : workspace_(std::make_unique<Workspace>(std::move(inputs), resources)), view_(view) {
  shot_.camera = OrbitCamera::framing(Bounds::of({}, {}, 1), view.camera, {1, 1});
}

Window::~Window() { workspace_.reset(); }

void Window::run() {
  // ImGui lays some things out a frame late, and the terrain is redrawn once the camera rests.
  int framesOwed = 0;
  while (!platform_.isClosing()) {
    frame();
    const bool active =
        workspace_->isBusy() || ImGui::GetIO().WantTextInput || shot_.mostCells == mostCellsToDraw(true);
    if (active) framesOwed = 2;
    if (Platform::waitForEvents(framesOwed-- > 0 ? 1.0 / 60 : 3600)) framesOwed = 2;
  }
}

void Window::frame() {
  Platform::beginFrame();
  places_.clear();
  const PanelRequests requests = showPanel(*workspace_, places_);
  showError(*workspace_, places_);
  if (requests.browse) browse();
  if (const auto chosen = browser_.show(places_)) workspace_->open({*chosen});
  if (auto dropped = platform_.takeDroppedPaths(); !dropped.empty()) workspace_->open(std::move(dropped));

  const int left = static_cast<int>(panelWidth() * ImGui::GetIO().DisplayFramebufferScale.x);
  shot_.size = {std::max(platform_.size().width - left, 1), std::max(platform_.size().height, 1)};
  takeInput();
  const Workspace::Changes changes = workspace_->advance();
  if (changes.opened) platform_.setTitle(titleFor(workspace_->facts().paths));
  if (changes.opened || requests.frameAll) frameAll();
  if (changes.vertices && ImGui::IsAnyItemActive()) lastMoveTime_ = ImGui::GetTime();
  drawTerrain(changes.vertices);
  renderer_.present(left);
  platform_.endFrame();
}

void Window::takeInput() {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantTextInput) {
    if (platform_.wasTyped('o', true)) browse();
    if (platform_.wasTyped('q', true)) platform_.close();
    if (platform_.wasTyped('f', false)) frameAll();
  }
  if (io.WantCaptureMouse) return;
  const OrbitCamera before = shot_.camera;
  const glm::dvec2 drag =
      glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) / static_cast<double>(std::max(io.DisplaySize.y, 1.0f));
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

void Window::browse() {
  const std::vector<std::filesystem::path>& open = workspace_->facts().paths;
  browser_.open(open.empty() ? "." : open.front() / "..");
}

void Window::frameAll() {
  if (const VertexBuffer* vertices = workspace_->vertices()) {
    view_.camera = shot_.camera.direction();
    shot_ = Shot::framing(*vertices, view_, shot_.size);
  }
}

void Window::drawTerrain(bool verticesChanged) {
  shot_.mostCells = mostCellsToDraw(ImGui::GetTime() - lastMoveTime_ < settlingSeconds);
  if (!verticesChanged && drawn_ == shot_) return;
  drawn_ = shot_;
  try {
    renderer_.draw(workspace_->vertices(), shot_);
  } catch (const std::exception& failure) {
    workspace_->setError(failure.what());
  }
}

}  // namespace heightstack
