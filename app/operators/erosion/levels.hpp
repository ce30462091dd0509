// The same ground at several cell sizes, so that what acts over long distances takes few steps.
#pragma once

#include <vector>

#include "app/operators/stored_map.hpp"

namespace heightstack {

/// The working memory for a level in one piece.
inline constexpr std::size_t levelBytesPerCell = 80;

struct Level {
  Grid grid;
  double cell = 1;  ///< The cell size that was asked for, which whole numbers of cells only come near.
  StoredMap ground;
};

/// Returns levels from coarse to fine, whose cells halve from `largestCell` on. The last is the grid itself.
std::vector<Level> levelsOf(const SpillableRaster& ground, const Grid& grid, double largestCell,
                            const ComputeContext& context);

/// Returns a pair of new maps of a level, each tile of which `make` has written.
template <template <class> class Pair, class Make>
Pair<StoredMap> makeMaps(const Level& level, int halo, const ComputeContext& context, const Make& make) {
  const StoredMap first = level.ground.twin(context);
  const StoredMap second = level.ground.twin(context);
  MapPool& pool = *context.pool;
  forEachTile(first, halo, levelBytesPerCell, context, [&](Rect cells) {
    const Map one = first.bufferFor(cells, pool);
    const Map other = second.bufferFor(cells, pool);
    make(Pair<Map>{one, other});
    first.write(one, pool);
    second.write(other, pool);
  });
  return {first, second};
}

/// Where a map's values lie: at its cells, or half way to the next ones.
enum class Staggering : std::uint8_t { none, east, south };

/// Returns some cells of a map that has been resampled to another size.
Map resampled(const StoredMap& source, Size size, Rect cells, MapPool& pool, Staggering staggering = Staggering::none);

}  // namespace heightstack
