// Turns recipes into the descriptors that the kernel reads on one grid. All trigonometry happens here.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/recipe.hpp"

namespace heightstack {

Interval intervalOf(const std::optional<std::array<double, 2>>& ends, double falloff);
std::vector<CurveSegment> segmentsOf(const HeightCurve& curve);

/// Returns the samples of one of a layer's planes that bear on some cells of the grid, and perhaps a few more.
Rect samplesUnder(const Layer& layer, const Plane& plane, Rect cells, Size grid);

/// Makes descriptors, and owns the tables that those of enlarged planes point to.
class LayerDescriber {
 public:
  /// The grid covers the same ground as those of the planes' stores, and is the same one unless it is for a preview.
  LayerDescriber(Backend& backend, const Grid& grid) : backend_(&backend), grid_(grid) {}

  /// Describes a layer, except for its curve, its shape and whatever depends on the layers above it.
  Layer describe(const LayerRecipe& recipe, bool isBase);
  /// Returns the cells that the layer can change.
  Rect boundsOf(const LayerRecipe& recipe, bool isBase) const;

 private:
  struct TapBuffers {
    Buffer<std::int32_t> index;
    Buffer<float> fraction;
  };
  struct Setting;

  Plane describe(const PlaneUse& use, const Setting& setting);
  /// Returns the cells that a layer's place or window covers.
  Rect cellsUnder(const LayerRecipe& recipe) const;
  Taps tapsFor(int planeSide, int gridSide);

  Backend* backend_;
  Grid grid_;
  std::map<std::pair<int, int>, TapBuffers> taps_;
};

}  // namespace heightstack
