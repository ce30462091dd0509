#include "app/ui/file_browser.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/io/inputs.hpp"
#include "app/io/vector_files.hpp"
#include "app/support/text.hpp"
#include "app/ui/widgets.hpp"

namespace heightstack {
namespace fs = std::filesystem;

void FileBrowser::open(Request request) {
  opening_ = true;
  name_ = request.nameToSave.value_or("");
  const fs::path folder = rememberedFolder(request.rememberedAs).value_or(request.folder);
  usualFolders_ = usualFolders();
  usualFolders_.insert(usualFolders_.begin(), {"This terrain", request.folder});
  request_ = std::move(request);
  enter(folder);
}

void FileBrowser::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = absolute(folder, error).lexically_normal();
  if (!folder_.has_filename()) folder_ = folder_.parent_path();
  typedFolder_ = folder_.string();
  const bool saves = request_ && request_->nameToSave;
  if (!saves) name_.clear();

  entries_.clear();
  std::vector<std::string> files;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.')) continue;
    if (std::error_code unreadable; entry->is_directory(unreadable)) {
      entries_.push_back(name);
    } else if (isStackFileName(name) || (!saves && isHeightmapName(name)) ||
               (request_ && request_->listsVectors && mayHoldVectors(name))) {
      files.push_back(name);
    }
  }
  problem_ = error ? error.message() : "";
  toReplace_.clear();
  std::ranges::sort(entries_, naturallyBefore);
  std::ranges::sort(files, naturallyBefore);
  subfolders_ = entries_.size();
  entries_.insert(entries_.end(), files.begin(), files.end());
}

void FileBrowser::showFolderLine(WidgetPlaces& places) {
  if (button(places, "Up")) enter(folder_.parent_path());
  ImGui::SameLine();
  if (button(places, "New folder")) ImGui::OpenPopup("new folder");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  noteLetters(typedFolder_ + name_ + newFolder_);
  if (ImGui::InputText("##folder", &typedFolder_, ImGuiInputTextFlags_EnterReturnsTrue)) enter(typedFolder_);
  mark(places, "path");
  if (!ImGui::BeginPopup("new folder")) return newFolder_.clear();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  if (ImGui::InputTextWithHint("##new", "Its name, and Enter", &newFolder_, ImGuiInputTextFlags_EnterReturnsTrue)) {
    std::error_code error;
    create_directories(folder_ / newFolder_, error);
    if (!error) enter(folder_ / newFolder_);
    if (error) problem_ = newFolder_ + " cannot be made: " + error.message();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void FileBrowser::showPlaces(WidgetPlaces& places) {
  ImGui::BeginChild("places", {8 * ImGui::GetFontSize(), -2 * ImGui::GetFrameHeightWithSpacing()});
  for (const auto& [name, folder] : usualFolders_) {
    ImGui::PushID(&name);
    if (textButton(name)) enter(folder);
    mark(places, "place " + name);
    tooltip(folder.string());
    ImGui::PopID();
  }
  ImGui::EndChild();
  ImGui::SameLine();
}

bool FileBrowser::showEntries(WidgetPlaces& places) {
  ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, true);
  std::optional<fs::path> entered;
  bool isChosen = false;
  ImGuiListClipper onScreen;
  onScreen.Begin(static_cast<int>(entries_.size()), ImGui::GetTextLineHeightWithSpacing());
  while (onScreen.Step()) {
    for (int i = onScreen.DisplayStart; i < onScreen.DisplayEnd; ++i) {
      const bool isFolder = std::cmp_less(i, subfolders_);
      ImGui::PushID(i);
      const float left = ImGui::GetCursorPosX();
      if (ImGui::Selectable("##entry", entries_[i] == name_,
                            ImGuiSelectableFlags_DontClosePopups | ImGuiSelectableFlags_AllowDoubleClick)) {
        const bool isDouble = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        // The second click on a folder falls on whatever has taken its place.
        if (isFolder && !isDouble) entered = folder_ / entries_[i];
        isChosen = isDouble && entries_[i] == name_;
        if (!isFolder && !isDouble) name_ = entries_[i];
      }
      mark(places, (isFolder ? "folder " : "file ") + entries_[i]);
      ImGui::SameLine(left);
      text(entries_[i] + (isFolder ? "/" : ""));
      ImGui::PopID();
    }
  }
  if (entered) {
    enter(*entered);
    ImGui::SetScrollY(0);
  }
  ImGui::EndChild();
  return isChosen;
}

std::optional<fs::path> FileBrowser::choice(bool saves, bool entersFolders) {
  fs::path path = name_.empty() ? fs::path(typedFolder_) : fs::path(typedFolder_) / name_;
  std::error_code absent;
  if (is_directory(path, absent) && (saves || entersFolders)) {
    name_.clear();
    enter(path);
    return std::nullopt;
  }
  if (saves && !isStackFileName(path)) path += ".toml";
  if (saves == exists(path, absent) && !(saves && std::exchange(toReplace_, path) == path)) {
    problem_ = path.filename().string() + (saves ? " exists. Save again to replace it." : " is not there.");
    return std::nullopt;
  }
  return absolute(path).lexically_normal();
}

void FileBrowser::show(WidgetPlaces& places) {
  if (!request_) return;
  const bool saves = request_->nameToSave.has_value();
  const std::string title = request_->title + "###browser";
  const bool isNew = std::exchange(opening_, false);
  if (isNew) ImGui::OpenPopup(title.c_str());
  if (!beginDialog(title.c_str(), {44 * ImGui::GetFontSize(), 0.7f * ImGui::GetIO().DisplaySize.y}))
    return request_.reset();

  showFolderLine(places);
  showPlaces(places);
  bool isChosen = showEntries(places);

  ImGui::SetNextItemWidth(-1);
  if (isNew) ImGui::SetKeyboardFocusHere();
  const bool isEntered =
      ImGui::InputTextWithHint("##name", saves ? "Name" : "A file, or nothing for this whole folder", &name_,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  mark(places, "file name");
  isChosen = button(places, saves ? "Save" : "Open") || isEntered || isChosen;
  const std::optional<fs::path> chosen = isChosen ? choice(saves, isEntered && !name_.empty()) : std::nullopt;
  ImGui::SameLine();
  const bool closes = button(places, "Cancel") || chosen || takeEscape();
  ImGui::SameLine();
  wrappedText(problem_);
  if (closes) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  if (!closes || !request_) return;
  if (chosen) rememberFolder(request_->rememberedAs, chosen->parent_path());
  const auto onChoice = std::move(request_->onChoice);
  request_.reset();
  if (chosen) onChoice(*chosen);
}

}  // namespace heightstack
