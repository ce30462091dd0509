// The table of layers that buildTerrain walks.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "kernels/buffer.hpp"
#include "kernels/job.hpp"
#include "kernels/plane_store.hpp"

namespace heightstack {

struct PlaneUse {
  std::size_t plane = 0;  ///< Its index in the store.
  SampleMeaning meaning;
};

struct LayerRecipe {
  PlaneUse heights;
  Blend blend = Blend::add;
  std::optional<PlaneUse> coverage;  ///< From 0, a void, to 1. Of the same shape as the heights.
  std::optional<PlaneUse> mask;      ///< From 0 to 1.
};

/// Stays in the back end's memory between jobs. To hide or reorder layers, assign again: no sample moves.
class LayerTable {
 public:
  /// The first layer is the base. Every call must name a store on the same back end, which must outlive the jobs.
  void assign(const PlaneStore& store, std::span<const LayerRecipe> recipes);

  /// A job for all layers over the whole grid, as yet with no outputs.
  TerrainJob job(const Grid& grid) const;

  /// The bytes of samples that such a job reads.
  std::size_t sampleBytes() const { return sampleBytes_; }

 private:
  struct TapBuffers {
    Buffer<std::int32_t> index;
    Buffer<float> fraction;
  };

  Plane describe(const PlaneStore& store, const PlaneUse& use);
  Taps tapsFor(Backend& backend, int planeSide, int gridSide);

  Buffer<Layer> layers_;
  TerrainJob job_;
  std::size_t sampleBytes_ = 0;
  std::map<std::pair<int, int>, TapBuffers> taps_;
};

}  // namespace heightstack
