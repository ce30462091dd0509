// The stages of a Gaussian mean, whose cost does not grow with its radius.
#pragma once

#include "kernels/geometry.hpp"

namespace heightstack {

/// A symmetric filter along one axis, which is worked out at every `stride`-th sample, counted from the grid's first.
struct Decimation {
  static constexpr int mostTaps = 63;

  int stride = 1;
  int radius = 0;
  /// The weights from first to last. A tent has only one, by which its weights fall from each sample to the next.
  float taps[mostTaps]{};
};

/// Tents thin a wide Gaussian's samples, a narrow Gaussian thins them again, and a cubic B-spline restores them. Their
/// variances add up to the one that is wanted.
struct GaussianAxis {
  /// `sigma` is in cells, of which the axis has `side`.
  GaussianAxis(double sigma, int side);

  int tentStride() const { return tent.stride * secondTent.stride; }
  int stride() const { return tentStride() * gaussian.stride; }
  /// Returns how many cells away a cell's mean reads.
  int halo() const {
    return (stride() > 1 ? 2 * stride() : 0) + gaussian.radius * tentStride() + secondTent.radius * tent.stride +
           tent.radius;
  }

  Decimation tent;
  Decimation secondTent;  ///< A very wide tent would leave too few samples to keep a GPU busy, and is taken in two.
  Decimation gaussian;
};

struct Gaussian {
  static Gaussian ofMetres(double sigma, const Grid& grid) {
    return {{sigma / grid.cellWidth, grid.size.width}, {sigma / grid.cellHeight, grid.size.height}};
  }
  static Gaussian ofCells(double sigma, Size grid) { return {{sigma, grid.width}, {sigma, grid.height}}; }

  Size halo() const { return {columns.halo(), rows.halo()}; }
  /// Returns the bits that the two narrow Gaussians give as the weight of a sample with no void or edge in reach.
  float fullWeight() const;

  GaussianAxis columns;
  GaussianAxis rows;
};

}  // namespace heightstack
