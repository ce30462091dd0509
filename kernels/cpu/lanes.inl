// What kernels/cell/cell.inl needs of the CPU, where a batch is a piece of a row that stays in the L1 cache.
// Included once for each instruction set, inside its namespace.

#include "kernels/cpu/floats.inl"

inline constexpr int maxBatchVectors = 1024 / lanes;

/// With fewer layers at once, time goes on loading and storing the heights. More would outrun the memory's open pages.
template <class Sample>
inline constexpr int layersAtOnce = 4;

struct Batch {
  static constexpr int stride = 1;
  int column;
  int row;
  int vectors;

  int columnOf(int i) const { return column + i * lanes; }
};

/// Whole rows of a tile, in the L2 cache. Each layer is then read in one long stretch, which memory needs for speed.
struct Block {
  struct Piece {
    Batch batch;
    Floats* heights;
  };
  const Piece* pieces;
  int batches;
  Rect cells;

  const Batch& batch(int n) const { return pieces[n].batch; }
  Floats* heights(int n) const { return pieces[n].heights; }

  int nextLayer(const TerrainJob& job, int next) const {
    while (next < job.layerCount && !job.bounds[next].meets(cells)) ++next;
    return next;
  }

  /// Returns the whole vectors of a batch that lie in a layer's bounds. If there are none, the heights are null.
  Piece partOf(int n, Rect bounds, bool /*isScattered*/) const {
    const auto [column, row, vectors] = batch(n);
    const Rect part = bounds.within({column, row, column + vectors * lanes, row + 1});
    if (part.empty()) return {};
    const int first = (part.left - column) / lanes;
    return {{column + first * lanes, row, divideUp(part.right - column, lanes) - first}, heights(n) + first};
  }
};

template <class Descriptor>
HWY_INLINE const Descriptor& fetchedWhole(const Descriptor& descriptor) {
  return descriptor;  // NOLINT(bugprone-return-const-ref-from-parameter): descriptors live in their table
}

HWY_INLINE void put(Floats* values, int i, Floats value) { values[i] = value; }

HWY_INLINE Mask isWithin(int first, int count) {
  return both(countFrom(first) >= splat(0), countFrom(first) < splat(static_cast<float>(count)));
}

/// Loads a vector from `row[first]` on, with NaN where that lies outside the `count` floats of the row.
HWY_INLINE Floats loadWithin(const float* row, int first, int count) {
  if (first >= 0 && first + lanes <= count) return loadSamples(row + first);
  float part[lanes];
  for (int i = 0; i < lanes; ++i) part[i] = first + i >= 0 && first + i < count ? row[first + i] : voidHeight;
  return loadSamples(part);
}

HWY_INLINE void storeWithin(Floats values, Mask wanted, float* row, int first, int count) {
  hn::BlendedStore(values, both(wanted, isWithin(first, count)), FloatTag(), row + first);
}

template <class Sample>
class Fetched {
 public:
  Fetched() = default;
  HWY_INLINE explicit Fetched(const Sample* first) : first_(first) {}
  HWY_INLINE Floats operator[](int i) const { return loadSamples(first_ + i * lanes); }
  HWY_INLINE Floats times(int i, Floats scale) const {
    // The hardware's prefetcher alone falls a fifth short of the memory's bandwidth.
    hwy::Prefetch(reinterpret_cast<const char*>(first_ + i * lanes) + 2048);
    return (*this)[i] * scale;
  }

 private:
  const Sample* first_;
};

/// Enlarging steps through a strip by at most one float a lane, so a shuffle of one load does the work of a gather.
class Neighbours {
 public:
  HWY_INLINE Neighbours(const float* strip, const std::int32_t* index, int stripStart)
      : first_(strip + (*index - stripStart)), steps_(hn::LoadU(IntTag(), index) - hn::Set(IntTag(), *index)) {}
  HWY_INLINE Floats operator[](int n) const {
    return hn::TableLookupLanes(loadSamples(first_ + n), hn::IndicesFromVec(FloatTag(), steps_));
  }

 private:
  const float* first_;
  hn::Vec<IntTag> steps_;
};
