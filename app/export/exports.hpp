// A terrain as heightmaps, maps and meshes.
#pragma once

#include <optional>

#include "app/export/built_heights.hpp"
#include "app/export/output_plan.hpp"

namespace heightstack {

/// Outputs share the heights, which are built once. The terrain must outlive it.
class Exports {
 public:
  /// It can then write any of these outputs.
  Exports(StreamedTerrain& terrain, std::span<const OutputSettings> outputs, std::optional<Share> share = {});

  /// The output must have passed prepareOutputs. Existing files stay unchanged until all of its files are whole.
  /// If it `isLast`, it need leave no heights for another.
  ExportReport write(const OutputSettings& output, bool isLast, Progress& progress);
  /// Builds the heights now, if they have not been.
  HeightRange heightRange(Progress& progress) {
    return heights_.build(Rect::of(heights_.terrain().grid().size), progress);
  }

 private:
  BuiltHeights heights_;
  Share share_;
};

}  // namespace heightstack
