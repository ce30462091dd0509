#include "app/ui/folder_browser.hpp"

#include <algorithm>
#include <utility>

#include "app/io/inputs.hpp"
#include "app/support/text.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr const char* title = "Open a folder of heightmaps";

}  // namespace

void FolderBrowser::open(const fs::path& start) {
  opening_ = true;
  enter(start);
}

void FolderBrowser::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = absolute(folder, error).lexically_normal();
  if (!folder_.has_filename()) folder_ = folder_.parent_path();
  typed_.fill('\0');
  folder_.string().copy(typed_.data(), typed_.size() - 1);

  entries_.clear();
  std::vector<std::string> heightmaps;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (std::error_code unreadable; entry->is_directory(unreadable)) {
      if (!name.starts_with('.')) entries_.push_back(name);
    } else if (isHeightmapName(name)) {
      heightmaps.push_back(name);
    }
  }
  problem_ = error ? error.message() : "";
  std::ranges::sort(entries_, naturallyBefore);
  std::ranges::sort(heightmaps, naturallyBefore);
  subfolders_ = entries_.size();
  entries_.insert(entries_.end(), heightmaps.begin(), heightmaps.end());
}

void FolderBrowser::showEntries(WidgetPlaces& places) {
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()}, true);
  std::optional<fs::path> entered;
  ImGuiListClipper onScreen;
  onScreen.Begin(static_cast<int>(entries_.size()), ImGui::GetTextLineHeightWithSpacing());
  while (onScreen.Step()) {
    for (int i = onScreen.DisplayStart; i < onScreen.DisplayEnd; ++i) {
      if (static_cast<std::size_t>(i) >= subfolders_) {
        ImGui::TextDisabled("%s", entries_[i].c_str());
        continue;
      }
      ImGui::PushID(i);
      const float left = ImGui::GetCursorPosX();
      if (ImGui::Selectable("##folder")) entered = folder_ / entries_[i];
      mark(places, "folder " + entries_[i]);
      ImGui::SameLine(left);
      text(entries_[i] + "/");
      ImGui::PopID();
    }
  }
  if (entered) {
    enter(*entered);
    ImGui::SetScrollY(0);
  }
  ImGui::EndChild();
}

std::optional<fs::path> FolderBrowser::show(WidgetPlaces& places) {
  if (std::exchange(opening_, false)) ImGui::OpenPopup(title);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::SetNextWindowSize({std::min(38 * ImGui::GetFontSize(), 0.9f * window.x), 0.7f * window.y});
  if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return std::nullopt;

  if (button(places, "Up")) enter(folder_.parent_path());
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  if (ImGui::InputText("##path", typed_.data(), typed_.size(), ImGuiInputTextFlags_EnterReturnsTrue))
    enter(typed_.data());
  mark(places, "path");
  showEntries(places);

  std::optional<fs::path> chosen;
  if (button(places, "Open")) chosen = typed_.data();
  ImGui::SameLine();
  if (button(places, "Cancel") || chosen || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)))
    ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  wrappedText(problem_.empty() ? counted(entries_.size() - subfolders_, "heightmap") + " here" : problem_,
              ImGuiCol_TextDisabled);
  ImGui::EndPopup();
  return chosen;
}

}  // namespace heightstack
