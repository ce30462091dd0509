// What kernels/cell/cell.inl needs of the CPU, where a batch is a piece of a row that stays in the L1 cache.
// Included once for each instruction set, inside its namespace.

#include "kernels/cpu/floats.inl"

inline constexpr int maxBatchVectors = 1024 / lanes;

/// Fewer spend their time on the heights, and more outrun the memory's open pages.
template <class Sample>
inline constexpr int layersAtOnce = 4;

struct Batch {
  int column;
  int row;
  int vectors;
};

/// Whole rows of a tile, in the L2 cache. Each layer is then read in one long stretch, which memory needs for speed.
struct Block {
  struct Piece {
    Batch batch;
    Floats* heights;
  };
  const Piece* pieces;
  int batches;

  const Batch& batch(int n) const { return pieces[n].batch; }
  Floats* heights(int n) const { return pieces[n].heights; }
};

template <class Sample>
class Fetched {
 public:
  Fetched() = default;
  HWY_INLINE explicit Fetched(const Sample* first) : first_(first) {}
  HWY_INLINE Floats operator[](int i) const { return loadSamples(first_ + i * lanes); }
  HWY_INLINE Floats times(int i, Floats scale) const {
    // The hardware's prefetcher alone falls a fifth short of the memory's bandwidth.
    hwy::Prefetch(first_ + i * lanes + 2048 / sizeof(Sample));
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
