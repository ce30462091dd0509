#include "app/ui/theme.hpp"

#include <imgui.h>

#include <initializer_list>

namespace heightstack {
namespace {

void paint(std::initializer_list<ImGuiCol> parts, ImU32 rgb) {
  const ImU32 colour = IM_COL32(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff, 0xff);
  for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
}

}  // namespace

void applyTheme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {7, 6};
  style.ItemInnerSpacing = {6, 4};
  style.FrameRounding = style.ChildRounding = style.TabRounding = 4;
  style.PopupRounding = style.ScrollbarRounding = 6;
  style.GrabRounding = 3;
  style.GrabMinSize = 7;
  style.ScrollbarSize = 11;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);

  // Cool greys leave colour to the terrain, and one green marks whatever is chosen.
  paint({ImGuiCol_Text}, 0xe6e8ec);
  paint({ImGuiCol_TextDisabled}, 0x939aa6);
  paint({ImGuiCol_MenuBarBg}, 0x14161b);
  paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab, ImGuiCol_TabUnfocused}, 0x1b1e24);
  paint({ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed, ImGuiCol_TableHeaderBg},
        0x22262e);
  paint({ImGuiCol_FrameBg, ImGuiCol_Separator, ImGuiCol_TableBorderLight}, 0x2b303a);
  paint({ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Border, ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive,
         ImGuiCol_TableBorderStrong, ImGuiCol_ResizeGrip},
        0x363d49);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered,
         ImGuiCol_ScrollbarGrab},
        0x424a58);
  paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered,
         ImGuiCol_ScrollbarGrabActive, ImGuiCol_SeparatorHovered, ImGuiCol_ResizeGripHovered},
        0x505a6b);
  paint({ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg}, 0x437a57);
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram, ImGuiCol_DragDropTarget,
         ImGuiCol_NavHighlight, ImGuiCol_SeparatorActive, ImGuiCol_ResizeGripActive},
        0x6cbb86);
  style.Colors[ImGuiCol_TextSelectedBg].w = 0.6f;
  style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.45f};
}

}  // namespace heightstack
