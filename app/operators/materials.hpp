// All materials of a cell in one step. The weights that it gives add up to 255.
#pragma once

#include <cmath>

#include "app/operators/map_pool.hpp"
#include "kernels/job.hpp"

namespace heightstack {

/// Terrain3D's control map can number no more.
inline constexpr int maxMaterials = 32;
/// Weights and colours are bytes, four to the bits of a float, with the first in the lowest byte.
inline constexpr int bytesPerWord = 4;

/// A map by which a table's weight is multiplied: an attribute within an interval, or else weights.
struct MaterialMap {
  MapView map;
  Interval interval;
};

/// One table of a material's mask. Its fields are in the order in which most cells need them.
struct alignas(16) MaterialTable {
  /// Outside these heights and slopes the table's weight is 0.
  struct alignas(16) Reach {
    float heights[2]{-HUGE_VALF, HUGE_VALF};
    float slopes[2]{-HUGE_VALF, HUGE_VALF};
  };
  struct alignas(16) Role {
    std::uint32_t byteFactor = 0;  ///< In a material's last table, it moves a weight to its byte. Otherwise it is 0.
    int word = -1;                 ///< The word of weights that is whole after this table, if there is one.
    int firstMap = 0;
    int mapCount = 0;
  };

  struct alignas(16) Selection {
    Interval heights;
    Interval slopes;
    float opacity = 1;
    bool inverts = false;
  };

  Reach reach;
  Role role;
  Selection selection;

  /// Colours mix as squares, which is close to how light does. It is given for a weight of 1 in 255.
  float squaredColour[3]{};
};

struct MixMaterials {
  const MaterialTable* tables = nullptr;  ///< They lie in the back end's memory, with the top material's first.
  int tableCount = 0;
  const MaterialMap* maps = nullptr;
  MapView ground;  ///< It has one more cell around the target, as far as the grid does.
  SlopeScale scale;
  const SlopeScale* rowScales = nullptr;
  bool readsSlope = false;

  /// Each output is optional.
  Rect cells;
  Field<float> weights[maxMaterials / bytesPerWord];
  Field<float> colours;  ///< Red, green and blue in sRGB.
  Field<float> cover;    ///< The share, from 0 to 1, that the tables cover together.
};

}  // namespace heightstack
