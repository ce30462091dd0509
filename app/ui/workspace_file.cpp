// The workspace's stack file: where it is, saving it, following it on disk, and keeping unsaved work safe.
#include <algorithm>
#include <utility>

#include "app/support/paths.hpp"

#include "app/io/stack_paint.hpp"
#include "app/ui/workspace.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// No layer has a depth below zero, so a document that was saved as this counts as modified.
Stack unlikeAny() { return {.layers = {{.depth = -1}}}; }

}  // namespace

void Workspace::recover(std::unique_ptr<Recovery> recovery) {
  request([file = recovery->stackFile(), original = recovery->original(), resources = resources_](Progress& progress) {
    Origin origin = original ? Origin::of({{*original}}) : Origin{};
    if (std::error_code absent; original && last_write_time(*original, absent) > last_write_time(file))
      origin.known = {};
    return Opened{{stackOf({{file}}), resources, Purpose::editing, progress, true}, origin, unlikeAny()};
  });
  recovering_ = std::move(recovery);
}

bool Workspace::hasUnsavedWork() const { return document_.isModified() || (file() && !isThere(file().value_or(""))); }

void Workspace::settleConflict(bool reloads) {
  if (file_.hasConflict() && !reloads) document_.setSaved(unlikeAny());
  file_.markSeen();
  if (error_ == std::exchange(fileError_, {})) error_.clear();
  if (!reloads) return file_.markKnown();
  try {
    Stack stack = stackOf(inputs());
    if (stack.layers.empty() && !document_.stack().layers.empty())
      throw FileError(file_.origin().seen.path, "it has no layers");
    // The window shows what `build` would give, and a file that leaves the grid open may now give another.
    const bool mayMoveGrid =
        !stack.grid.size &&
        !std::ranges::equal(stack.layers, document_.stack().layers, [](const auto& a, const auto& b) {
          const bool sharesFile = a.file() == nullptr ? b.file() == nullptr : a.content == b.content;
          return sharesFile && a.isStamp() == b.isStamp() && a.hints == b.hints;
        });
    document_.commit();
    if (mayMoveGrid && liveTerrain_) grid_.leave(liveTerrain_->terrain(), document_);
    file_.markKnown();
    if (stack.view != document_.stack().view) openedView_ = view_ = stack.view;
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
  stack.view = view_;
  for (OutputSettings& output : stack.outputs)
    output.file = (absolute(folder()) / withHomeExpanded(output.file)).lexically_normal();
  return stack;
}

bool Workspace::saveAs(const fs::path& path) {
  try {
    const Stack stack = stackToSave();
    saveStack(stack, path);
    grid_.noteEquivalent(document_.stack().grid, stack.grid);
    document_.commit();
    document_.setSaved(document_.stack());
  } catch (const std::exception& failure) {
    error_ = failure.what();
    return false;
  }
  file_.setOrigin(Origin::of({{path}}));
  settleConflict(false);
  recovery_->discard();
  return true;
}

void Workspace::keepForRecovery() {
  try {
    if (!recovery_->isReady() || std::exchange(keptRevision_, document_.revision()) == document_.revision()) return;
    if (!document_.isModified()) return recovery_->discard();
    recovery_->keep(stackToSave(), file());
  } catch (const std::exception& failure) {
    if (!std::exchange(recoveryFailed_, true))
      error_ = std::string("Unsaved work cannot be kept safe from a crash: ") + failure.what();
  }
}

}  // namespace heightstack
