#include "app/ui/theme.hpp"

#include <imgui.h>

#include <cmath>
#include <initializer_list>

#include "app/render/canvas.hpp"

namespace heightstack {
namespace {

void paint(std::initializer_list<ImGuiCol> parts, ImU32 rgb) {
  const ImU32 colour = IM_COL32(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff, 0xff);
  for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
}

}  // namespace

void applyTheme(float scale) {
  // Latin, Greek, Cyrillic and punctuation, for names of files.
  static constexpr ImWchar letters[] = {0x20, 0x24f, 0x370, 0x52f, 0x1e00, 0x1eff, 0x2010, 0x2027, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(typeface().data()), static_cast<int>(typeface().size()),
                                             std::round(17 * scale), &config, letters);

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 7};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);

  paint({ImGuiCol_Text}, 0xe6e8ec);
  paint({ImGuiCol_TextDisabled}, 0x939aa6);
  paint({ImGuiCol_WindowBg}, 0x1b1e24);
  paint({ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_ScrollbarBg}, 0x22262e);
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator, ImGuiCol_Border}, 0x323843);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered}, 0x424a58);
  paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, 0x505a6b);
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}, 0x5fa877);
  style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.45f};
}

}  // namespace heightstack
