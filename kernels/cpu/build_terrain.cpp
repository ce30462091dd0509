// buildTerrain on the CPU: rows of a tile, and stores. What happens to a cell is in kernels/cell.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "kernels/cpu/launch.hpp"
#include "kernels/tiling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/build_terrain.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#define HEIGHTSTACK_CELL HWY_INLINE
#define HEIGHTSTACK_STAGE HWY_NOINLINE
#define HEIGHTSTACK_LAMBDA HWY_ATTR
#define HEIGHTSTACK_ROLLED
#define HEIGHTSTACK_UNROLL

HWY_BEFORE_NAMESPACE();
namespace heightstack::cpu::HWY_NAMESPACE {
namespace {

#include "kernels/cpu/lanes.inl"
//
#include "kernels/cell/cell.inl"

/// The heights of the last few rows of a tile, with a void at either end of each.
class RecentRows {
 public:
  RecentRows(const TerrainJob& job, Rect tile)
      : needed_(neededFor(job, tile)),
        firstColumn_(needed_.left / lanes * lanes),
        vectors_(divideUp(needed_.right - firstColumn_, lanes)),
        pitch_((vectors_ + 2) * lanes),
        blockRows_(std::clamp(blockCells / pitch_, 1, tile.size().height + 2)),
        heights_(hwy::AllocateAligned<float>(static_cast<std::size_t>(blockRows_ + 2) * pitch_ + lanes)) {}

  int blockRows() const { return blockRows_; }

  float* at(int column, int row) const {
    return heights_.get() + (row + 1) % (blockRows_ + 2) * pitch_ + lanes + (column - firstColumn_);
  }

  /// Works out rows [top, bottom), at most blockRows() of them, and keeps the two before.
  template <class Layout>
  void advance(const TerrainJob& job, Layout layout, int top, int bottom) {
    pieces_.clear();
    for (int row = top; row < bottom; ++row) start(job, row);
    Block block{pieces_.data(), static_cast<int>(pieces_.size()), {needed_.left, top, needed_.right, bottom}};
    composite<Scope::any>(layout, job, block);
    for (int row = top; row < bottom; ++row) {
      *at(firstColumn_ - 1, row) = voidHeight;
      store(splat(voidHeight), at(needed_.right, row));
    }
  }

 private:
  static constexpr int blockCells = 64 << 10;

  void start(const TerrainJob& job, int row) {
    auto* heights = reinterpret_cast<Floats*>(at(firstColumn_, row));
    const bool onGrid = row >= needed_.top && row < needed_.bottom;
    if (onGrid && job.beneath.data) {
      heights[0] = heights[vectors_ - 1] = splat(0);
      std::copy_n(job.beneath.at(needed_.left, row), needed_.size().width, at(needed_.left, row));
    } else {
      for (int i = 0; i < vectors_; ++i) heights[i] = splat(onGrid ? 0 : voidHeight);
    }
    if (!onGrid) return;
    for (int i = 0; i < vectors_; i += maxBatchVectors) {
      pieces_.push_back({{firstColumn_ + i * lanes, row, std::min(maxBatchVectors, vectors_ - i)}, heights + i});
    }
  }

  Rect needed_;
  int firstColumn_;
  int vectors_;
  int pitch_;
  int blockRows_;
  hwy::AlignedFreeUniquePtr<float[]> heights_;
  std::vector<Block::Piece> pieces_;
};

void writeHeights(const float* heights, int count, float* target) {
  int x = 0;
  for (; x + lanes <= count; x += lanes) store(canonical(loadSamples(heights + x)), target + x);
  if (x == count) return;
  float rest[lanes];
  store(canonical(loadSamples(heights + x)), rest);
  std::copy_n(rest, count - x, target + x);
}

/// Writes a vector of vertices as float6, with `put` for each vector of floats.
template <class Put>
HWY_INLINE void interleave(const Vertex& vertex, float* target, Put put) {
  HWY_ALIGN float even[3 * lanes];
  HWY_ALIGN float odd[3 * lanes];
  HWY_ALIGN float both[6 * lanes];
  hn::StoreInterleaved3(vertex.x, vertex.z, vertex.normalY, FloatTag(), even);
  hn::StoreInterleaved3(vertex.y, vertex.normalX, vertex.normalZ, FloatTag(), odd);
  for (int i = 0; i < 3 * lanes; i += lanes) {
    hn::StoreInterleaved2(loadSamples(even + i), loadSamples(odd + i), FloatTag(), both + 2 * i);
  }
  for (int i = 0; i < 6 * lanes; i += lanes) put(loadSamples(both + i), target + i);
}

struct Store {
  HWY_INLINE void operator()(Floats values, float* target) const { store(values, target); }
};

/// Stores past the cache, which would otherwise read every line before it is overwritten.
struct Stream {
  HWY_INLINE void operator()(Floats values, float* target) const { hn::Stream(values, FloatTag(), target); }
};

/// Writes `count` vertices of one row. The pointers are to the heights at column `left`.
void writeVertices(const Spacing spacing, int left, int row, int count, const float* north, const float* middle,
                   const float* south, float6* target) {
  const auto at = [&](int x) HWY_ATTR { return vertexAt(spacing, left + x, row, north + x, middle + x, south + x); };
  const auto writeFew = [&](int first, int end) HWY_ATTR {
    float6 staged[lanes];
    interleave(at(first), &staged[0].pos.x, Store{});
    std::copy_n(staged, end - first, target + first);
  };

  int x = 0;
  while (x < count && reinterpret_cast<std::uintptr_t>(target + x) % sizeof(Floats) != 0) ++x;
  if (x > 0) writeFew(0, x);
  // A normal takes long to work out, so each is started while the one before is stored.
  for (Vertex next = at(x); x + lanes <= count; x += lanes) {
    interleave(std::exchange(next, at(x + lanes)), &target[x].pos.x, Stream{});
  }
  if (x < count) writeFew(x, count);
}

template <class Layout>
void buildTerrain(const TerrainJob& job, Layout layout, Rect tile) {
  const Spacing spacing = spacingOf(job);
  const int halo = job.vertices.data ? 1 : 0;
  const int left = tile.left;
  const int width = tile.size().width;
  RecentRows rows(job, tile);
  for (int top = tile.top - halo; top < tile.bottom + halo; top += rows.blockRows()) {
    const int bottom = std::min(top + rows.blockRows(), tile.bottom + halo);
    rows.advance(job, layout, top, bottom);
    for (int row = std::max(top - halo, tile.top); row < bottom - halo; ++row) {
      if (job.heights.data) writeHeights(rows.at(left, row), width, job.heights.at(left, row));
      if (job.vertices.data) {
        writeVertices(spacing, left, row, width, rows.at(left, row - 1), rows.at(left, row), rows.at(left, row + 1),
                      job.vertices.at(left, row));
      }
    }
  }
  hwy::FlushStream();
}

void buildTile(const TerrainJob& job, Rect tile) {
  if (job.layout == Layout::table) {
    buildTerrain(job, TableLayout{}, tile);
  } else {
    buildTerrain(job, ArrayLayout{job.array}, tile);
  }
}

HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride) {
  HeightRange range;
  std::size_t i = 0;
  if (stride == 1) {
    Floats low = splat(range.low);
    Floats high = splat(range.high);
    for (; i + lanes <= count; i += lanes) {
      const Floats values = loadSamples(heights + i);
      const Mask voids = isVoid(values);
      low = select(voids, low, minimum(low, values));
      high = select(voids, high, maximum(high, values));
      range.voids += hn::CountTrue(FloatTag(), voids);
    }
    range.low = hn::GetLane(hn::MinOfLanes(FloatTag(), low));
    range.high = hn::GetLane(hn::MaxOfLanes(FloatTag(), high));
  }
  for (; i < count; ++i) {
    const float height = heights[i * stride];
    range = range.joinedWith(std::isnan(height) ? HeightRange{.voids = 1} : HeightRange{height, height});
  }
  return range;
}

const char* instructionSet() { return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace heightstack::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack::cpu {

HWY_EXPORT(buildTile);
HWY_EXPORT(heightRange);
HWY_EXPORT(instructionSet);

void buildTile(const TerrainJob& job, Rect tile) { HWY_DYNAMIC_DISPATCH(buildTile)(job, tile); }

HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride) {
  return HWY_DYNAMIC_DISPATCH(heightRange)(heights, count, stride);
}

const char* instructionSet() { return HWY_DYNAMIC_DISPATCH(instructionSet)(); }

}  // namespace heightstack::cpu
#endif
