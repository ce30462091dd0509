#pragma once

#include "kernels/buffer.hpp"
#include "kernels/shape.hpp"

namespace heightstack {

/// A shape on one grid, in a back end's memory: its segments sorted into bins, and its polygons as spans of cells.
class ResidentShape {
 public:
  ResidentShape(Shared<ShapeRecipe> recipe, const Grid& grid, Backend& backend);

  const Shared<ShapeRecipe>& recipe() const { return recipe_; }
  /// The table points into this object's memory.
  const ShapeTable& table() const { return table_; }

 private:
  void addSegments(std::span<const BedSegment> segments, const Grid& grid, Backend& backend);

  Shared<ShapeRecipe> recipe_;
  ShapeTable table_;
  Buffer<ShapeSegment> segments_;
  Buffer<std::uint32_t> binStarts_;
  Buffer<std::uint32_t> binned_;
  Buffer<RowSpan> spans_;
  Buffer<std::uint32_t> rowStarts_;
};

}  // namespace heightstack
