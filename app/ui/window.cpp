#include "app/ui/window.hpp"

#include <imgui.h>

#include <utility>

#include "app/ui/panel.hpp"

namespace heightstack {
namespace {

std::string titleFor(const std::vector<std::filesystem::path>& paths) {
  const std::filesystem::path first = absolute(paths.front()).lexically_normal();
  const std::string name = (first.has_filename() ? first : first.parent_path()).filename().string();
  return name + (paths.size() > 1 ? " and more" : "") + " - Heightstack";
}

}  // namespace

Window::Window(Inputs inputs, Resources resources, ViewSettings view)
    : workspace_(std::make_unique<Workspace>(std::move(inputs), resources)), viewport_(view) {}

Window::~Window() { workspace_.reset(); }

void Window::run() {
  // ImGui lays some things out a frame late, and the terrain is redrawn once the camera rests.
  int framesOwed = 0;
  while (!platform_.isClosing()) {
    frame();
    const bool active = workspace_->isBusy() || ImGui::GetIO().WantTextInput || viewport_.wantsFrames();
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
  viewport_.setArea({left, 0, platform_.size().width, platform_.size().height});
  takeInput();
  const Workspace::Changes changes = workspace_->advance();
  if (changes.opened) platform_.setTitle(titleFor(workspace_->facts().paths));
  if (changes.opened || requests.frameAll) frameAll();
  drawTerrain(changes.vertices);
  platform_.endFrame();
}

void Window::takeInput() {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantTextInput) {
    if (platform_.wasTyped('o', true)) browse();
    if (platform_.wasTyped('q', true)) platform_.close();
  }
  viewport_.takeInput(platform_, false);
}

void Window::browse() {
  const std::vector<std::filesystem::path>& open = workspace_->facts().paths;
  browser_.open(open.empty() ? "." : open.front() / "..");
}

void Window::frameAll() {
  if (const VertexBuffer* vertices = workspace_->vertices()) viewport_.frameAll(*vertices);
}

void Window::drawTerrain(bool verticesChanged) {
  try {
    viewport_.draw(workspace_->vertices(), verticesChanged, ImGui::IsAnyItemActive());
  } catch (const std::exception& failure) {
    workspace_->setError(failure.what());
  }
}

}  // namespace heightstack
