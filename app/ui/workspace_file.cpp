// The workspace's stack file: where it is, saving it, following it on disk, and keeping unsaved work safe.
#include <algorithm>
#include <utility>

#include "app/support/paths.hpp"
#include "app/ui/recent_files.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// No layer has a depth below zero, so a document that was saved as this counts as modified.
Stack unlikeAny() { return {.layers = {{.depth = -1}}}; }

}  // namespace

Workspace::Origin Workspace::originOf(const Inputs& inputs) {
  if (inputs.paths.empty()) return {};
  fs::path first = absolute(inputs.paths.front()).lexically_normal();
  if (!first.has_filename()) first = first.parent_path();
  std::error_code absent;
  Origin origin{first.filename().string() + (inputs.paths.size() > 1 ? " and more" : ""),
                is_directory(first, absent) ? first : first.parent_path(), std::nullopt, inputs};
  if (!inputs.stackFile()) return origin;
  // The bundled sample is there to be played with, and saved elsewhere.
  if (equivalent(first.parent_path(), sampleFolder(), absent)) return {"sample"};
  return {origin.name, origin.folder, first, inputs, WatchedFile::now(first)};
}

void Workspace::recover(std::unique_ptr<Recovery> recovery) {
  request([file = recovery->stackFile(), original = recovery->original(), resources = resources_](Progress& progress) {
    Origin origin = original ? originOf({{*original}}) : Origin{};
    if (std::error_code absent; original && last_write_time(*original, absent) > last_write_time(file))
      origin.known = {};
    return Opened{{stackOf({{file}}), resources, Purpose::editing, progress, true}, origin, unlikeAny()};
  });
  recovering_ = std::move(recovery);
}

void Workspace::followFile() {
  if (!watcher_.takeChange()) return;
  hasConflict_ = document_.isModified() && isThere(origin_.seen.path);
  if (!hasConflict_) settleConflict(true);
}

bool Workspace::hasUnsavedWork() const { return document_.isModified() || (origin_.file && !isThere(*origin_.file)); }

bool Workspace::wouldOverwrite() const {
  const FileStamp now = stampOf(origin_.seen.path);
  return now != origin_.known && now != FileStamp{};
}

void Workspace::settleConflict(bool reloads) {
  if (std::exchange(hasConflict_, false) && !reloads) document_.setSaved(unlikeAny());
  origin_.seen = WatchedFile::now(origin_.seen.path);
  watcher_.watch({origin_.seen});
  if (error_ == std::exchange(fileError_, {})) error_.clear();
  if (!reloads) {
    origin_.known = origin_.seen.stamp;
    return;
  }
  try {
    Stack stack = stackOf(origin_.inputs);
    if (stack.layers.empty() && !document_.stack().layers.empty())
      throw FileError(origin_.seen.path, "it has no layers");
    // The window shows what `build` would give, and a file that leaves the grid open may now give another.
    const bool mayMoveGrid =
        !stack.grid.size &&
        !std::ranges::equal(stack.layers, document_.stack().layers, [](const auto& a, const auto& b) {
          const bool sharesFile = a.file() == nullptr ? b.file() == nullptr : a.content == b.content;
          return sharesFile && a.place.has_value() == b.place.has_value() && a.hints == b.hints;
        });
    document_.commit();
    if (mayMoveGrid) leaveGrid();
    origin_.known = origin_.seen.stamp;
    document_.setSaved(stack);
    document_.replace(std::move(stack));
    if (mayMoveGrid) requestGrid();
  } catch (const std::exception& failure) {
    error_ = fileError_ = std::string(failure.what()) + "\nThe window keeps the stack as it last was.";
  }
}

Stack Workspace::stackToSave() const {
  Stack stack = document_.stack();
  stack.grid = statedGrid();
  for (OutputSettings& output : stack.outputs)
    output.file = (absolute(folder()) / withHomeExpanded(output.file)).lexically_normal();
  return stack;
}

bool Workspace::saveAs(const fs::path& path) {
  try {
    const Stack stack = stackToSave();
    writeStackFile(stack, path);
    if (std::ranges::count(sameGrids_, document_.stack().grid) > 0) sameGrids_.push_back(stack.grid);
    document_.commit();
    document_.setSaved(document_.stack());
  } catch (const std::exception& failure) {
    error_ = failure.what();
    return false;
  }
  origin_ = originOf({{path}});
  hasConflict_ = false;
  settleConflict(false);
  noteRecentFile(path);
  recovery_->discard();
  return true;
}

void Workspace::keepForRecovery() {
  if (std::exchange(keptRevision_, document_.revision()) == document_.revision()) return;
  if (!document_.isModified()) return recovery_->discard();
  try {
    recovery_->keep(stackToSave(), origin_.file);
  } catch (const std::exception& failure) {
    if (!std::exchange(recoveryFailed_, true))
      error_ = std::string("Unsaved work cannot be kept safe from a crash: ") + failure.what();
  }
}

}  // namespace heightstack
