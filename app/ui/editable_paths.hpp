// The lists of points that a layer has: that of its shape, and the outlines of its masks.
#pragma once

#include <vector>

#include "app/ui/editor.hpp"

namespace heightstack {

struct EditablePath {
  ShapePoints* points;
  bool isClosed;
  bool isSmooth;
  bool hasHeights;  ///< Whether its points can be pinned.

  std::size_t leastPoints() const { return isClosed ? 3 : 2; }
};

/// Returns those of the selected layer, which hold until the document changes.
std::vector<EditablePath> selectedPaths(const Editor& editor);

/// Returns the selected point, if it is still there.
ShapePoint* selectedPoint(const Editor& editor);
/// Removes the selected point, unless its path would have too few.
void removeSelectedPoint(Editor& editor);

/// Rounds a point that the mouse gave, so that it is short in the stack file.
Point tidied(Point point, const Grid& grid);

}  // namespace heightstack
