#include "app/ui/tool.hpp"

#include <imgui.h>

#include <utility>

namespace heightstack {

bool ClickWatcher::follow(bool isTaken) {
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) isClick_ = !isTaken && !ImGui::GetIO().WantCaptureMouse;
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) isClick_ = false;
  return ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(isClick_, false);
}

}  // namespace heightstack
