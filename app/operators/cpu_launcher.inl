// What kernels.inl needs of the CPU, where threads take tiles and vectors run along their rows. Included once for each
// instruction set, inside its namespace.

#define HEIGHTSTACK_CELL HWY_INLINE
#define HEIGHTSTACK_STAGE HWY_INLINE
#define HEIGHTSTACK_LAMBDA HWY_ATTR
#define HEIGHTSTACK_ROLLED
#define HEIGHTSTACK_UNROLL
#define HEIGHTSTACK_UNROLL_SOME

#include "kernels/cpu/lanes.inl"

inline constexpr int vectorStep = lanes;

/// The row has `left` floats from `first` on.
template <int Count>
HWY_INLINE void storeInside(float* first, int left, Floats values) {
  if (Count > 1 || left >= lanes) return store(values, first);
  storeWithin(values, splat(0) < splat(1), first, 0, left);
}

template <int Count>
HWY_INLINE Floats loadInside(const float* first, int left) {
  return Count > 1 ? loadSamples(first) : loadWithin(first, 0, left);
}

HWY_INLINE void storeMap(const MapTarget& target, int column, int row, Floats values) {
  storeInside<1>(target.field.at(column, row), target.cells.right - column, values);
}

HWY_INLINE Floats loadStrided(const float* row, int first, int stride, int count) {
  if (stride == 1 && first >= 0 && first + lanes <= count) return loadSamples(row + first);
#if HWY_TARGET != HWY_SCALAR
  if (stride == 2 && first >= 0 && first + 2 * lanes <= count)
    return hn::ConcatEven(FloatTag(), loadSamples(row + first + lanes), loadSamples(row + first));
#endif
  const auto index = hn::Set(IntTag(), first) + hn::Iota(IntTag(), 0) * hn::Set(IntTag(), stride);
  const auto within = hn::Min(hn::Max(index, hn::Zero(IntTag())), hn::Set(IntTag(), count - 1));
  return hn::IfThenElseZero(hn::RebindMask(FloatTag(), index == within), hn::GatherIndex(FloatTag(), row, within));
}

HWY_INLINE int firstLaneOf(Floats values) { return static_cast<int>(hn::GetLane(values)); }

/// A shuffle of one load does the work of a gather.
class Spread {
 public:
  HWY_INLINE Spread(const float* row, Floats index, int count)
      : steps_(hn::ConvertTo(IntTag(), index - splat(hn::GetLane(index)))),
        row_(row),
        first_(firstLaneOf(index)),
        count_(count) {}

  HWY_INLINE Floats operator[](int n) const {
    return hn::TableLookupLanes(loadWithin(row_, first_ + n, count_), hn::IndicesFromVec(FloatTag(), steps_));
  }

 private:
  hn::Vec<IntTag> steps_;
  const float* row_;
  int first_;
  int count_;
};

/// The kernel is a copy, so that the compiler knows that stores leave its fields alone.
template <class Kernel>
HWY_NOINLINE void runTile(const Kernel kernel, Rect tile) {
  for (int row = tile.top; row < tile.bottom; ++row) {
    int column = tile.left;
    if constexpr (TakesBatches<Kernel>) {
      for (; column + batchVectors * lanes <= tile.right; column += batchVectors * lanes)
        kernel.template batch<batchVectors>(column, row);
      for (; column < tile.right; column += lanes) kernel.template batch<1>(column, row);
    } else {
      for (; column < tile.right; column += lanes) kernel(column, row);
    }
  }
}

inline constexpr int tileColumns = 512;
inline constexpr int scratchFloats = 48 << 10;

/// One thread, with memory that stays in its L2 cache.
struct TileTeam {
  float* scratch;

  /// The last vector of a row overlaps the one before, since part of a vector is slow to load.
  template <class Kernel>
  static void forEachCell(Rect cells, const Kernel& kernel) {
    const int whole = cells.right - cells.size().width % lanes;
    runTile(kernel, {cells.left, cells.top, whole, cells.bottom});
    if (whole < cells.right) runTile(kernel, cells.within({cells.right - lanes, cells.top, cells.right, cells.bottom}));
  }

  static bool hasVoid(const float* values, int count) {
    for (int first = 0; first < count; first += lanes) {
      if (anyOf(both(isVoid(loadWithin(values, first, count)), isWithin(first, count)))) return true;
    }
    return false;
  }
};

class Launcher {
 public:
  explicit Launcher(MapPool& pool) : pool_(&pool) {}

  MapPool& pool() const { return *pool_; }

  template <class Kernel>
  void forEachCell(Rect cells, const Kernel& kernel) const {
    // The rows that a tile's neighbourhoods share stay in the L2 cache.
    inTiles(cells, {2048, 16}, [&](Rect tile) { runTile(kernel, tile); });
  }

  template <class Kernel>
  void forEachTile(Rect cells, int mostRows, const Kernel& kernel) const {
    inTiles(cells, {tileColumns, mostRows}, [&](Rect tile) HWY_ATTR {
      alignas(64) float scratch[scratchFloats];
      kernel(tile, TileTeam{scratch});
    });
  }

 private:
  template <class Work>
  static void inTiles(Rect cells, Size tile, const Work& work) {
    const int across = divideUp(cells.size().width, tile.width);
    const int down = divideUp(cells.size().height, tile.height);
    tbb::parallel_for(0, across * down, [&](int index) {
      work(cells.within(
          Rect::of(tile).moved(cells.left + index / down * tile.width, cells.top + index % down * tile.height)));
    });
  }

  MapPool* pool_;
};
