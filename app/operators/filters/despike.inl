#ifndef HEIGHTSTACK_KERNELS

struct Despike {
  static constexpr std::string_view name = "despike";
  static constexpr std::string_view help = "Removes single stray heights";
  double threshold = 10;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Despike::threshold,
                {"threshold", "How far a cell may lie from the median of the nine around it", quantities::rise})};
  }
  static Size halo(const Grid& /*grid*/) { return {1, 1}; }
  bool operator==(const Despike&) const = default;
};

#else

struct DespikeKernel {
  OperatorJob job;
  float threshold;

  static HEIGHTSTACK_CELL Floats middleOf(Floats a, Floats b, Floats c) {
    return maximum(minimum(a, b), minimum(maximum(a, b), c));
  }

  /// Voids count as `filler` and its negative in turn, which leaves the middle among the heights.
  static HEIGHTSTACK_CELL Floats medianOf(const Floats* around, Floats filler) {
    Floats low = splat(-HeightRange::infinity);
    Floats high = splat(HeightRange::infinity);
    Floats middles[3];
    HEIGHTSTACK_UNROLL
    for (int y = 0; y < 3; ++y) {
      Floats row[3];
      HEIGHTSTACK_UNROLL
      for (int x = 0; x < 3; ++x) {
        const Mask voids = isVoid(around[3 * y + x]);
        row[x] = select(voids, filler, around[3 * y + x]);
        filler = select(voids, splat(0) - filler, filler);
      }
      low = maximum(low, minimum(minimum(row[0], row[1]), row[2]));
      high = minimum(high, maximum(maximum(row[0], row[1]), row[2]));
      middles[y] = middleOf(row[0], row[1], row[2]);
    }
    return middleOf(low, middleOf(middles[0], middles[1], middles[2]), high);
  }

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    Floats around[9];
    Floats sum = splat(0);
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 9; ++n) {
      around[n] = loadMap(job.ground, column + n % 3 - 1, row + n / 3 - 1);
      sum = sum + around[n];
    }
    Floats median = medianOf(around, splat(HeightRange::infinity));
    // An even number of heights has two middles.
    if (anyOf(isVoid(sum))) median = splat(0.5f) * (median + medianOf(around, splat(-HeightRange::infinity)));
    storeMap(job.target, column, row, select(absolute(around[4] - median) > splat(threshold), median, around[4]));
  }
};

inline void run(const Despike& despike, const OperatorJob& job, Launcher& launcher) {
  launcher.forEachCell(job.target.cells, DespikeKernel{job, static_cast<float>(despike.threshold)});
}

#endif
