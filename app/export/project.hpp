// What clients do with a stack: open it, look into it, draw it and export it. The command line and the window only
// present the results. Everything here may throw UsageError, FileError, OutOfMemory, CudaUnavailable, DeviceFailure or
// Cancelled.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "app/export/exports.hpp"
#include "app/terrain/inspect.hpp"
#include "app/terrain/resident_terrain.hpp"

namespace heightstack {

class Project {
 public:
  static Project open(const Inputs& inputs, const Resources& resources) { return {stackOf(inputs), inputs, resources}; }
  /// `inputs` are what the stack came from, which no output may replace.
  Project(Stack stack, Inputs inputs, Resources resources)
      : stack_(std::move(stack)), inputs_(std::move(inputs)), resources_(std::move(resources)) {}

  const Stack& stack() const { return terrain_ ? terrain_->stack() : stack_; }
  /// Returns the terrain, which is planned from headers on first use. `shareOfGrid` is how much of it will be built,
  /// for choosing a device.
  StreamedTerrain& terrain(double shareOfGrid = 1);

  /// Reports how each file was understood, with the volumes of each layer.
  Inspection inspect(Progress& progress) const;
  /// Returns the height of a cell after each of the terrain's layers in use.
  std::vector<float> probe(Cell cell, Progress& progress);
  /// Checks the outputs and the stack before any of the work. Returns the object that then writes each output.
  Exports& startExports(std::span<const OutputSettings> outputs, bool makesFolders, std::optional<Share> share,
                        Progress& progress);
  /// Writes a stack file that states the grid, and replaces no other stack. Returns the inspection that this took.
  Inspection saveAsNew(const std::filesystem::path& path, Progress& progress);

  /// Makes the layers resident, for one picture.
  ResidentTerrain load(Progress& progress) const;
  /// Runs `use` on a terrain that load() gave. If the GPU fails in it, `use` runs again on one that the CPU holds.
  void draw(ResidentTerrain terrain, const std::function<void(ResidentTerrain&)>& use,
            const std::function<void(const std::string&)>& note);

 private:
  Stack stack_;  ///< The stack, until it is moved into the terrain.
  Inputs inputs_;
  Resources resources_;
  std::unique_ptr<StreamedTerrain> terrain_;
  std::optional<Exports> exports_;
};

}  // namespace heightstack
