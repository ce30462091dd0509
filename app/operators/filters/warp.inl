#ifndef HEIGHTSTACK_KERNELS

struct Warp {
  static constexpr std::string_view name = "warp";
  static constexpr std::string_view help = "Bends the ground sideways";
  double amount = 50;
  double wavelength = 500;
  int seed = 0;

  static constexpr auto settings() {
    return std::tuple{Setting(&Warp::amount, {"amount", "The farthest that the ground is moved", quantities::distance}),
                      Setting(&Warp::wavelength, {"wavelength", "The size of the bends", quantities::length}),
                      Setting(&Warp::seed, {"seed", "Another number gives other bends", quantities::seed})};
  }
  /// The interpolation reads two cells farther.
  Size halo(const Grid& grid) const {
    return {static_cast<int>(std::min(amount / grid.cellWidth, 1e7)) + 3,
            static_cast<int>(std::min(amount / grid.cellHeight, 1e7)) + 3};
  }
  bool operator==(const Warp&) const = default;
};

#else

struct WarpKernel {
  OperatorJob job;
  NoiseField noise;
  float mostColumns, mostRows;

  HEIGHTSTACK_CELL Floats groundAt(Floats column, Floats row) const { return gatherMap(job.ground, column, row); }

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Floats x = countFrom(column) * splat(noise.x.perColumn);
    const Floats y = splat(static_cast<float>(job.grid.size.height - 1 - row) * noise.y.perRow);
    const Floats east = warpOffsetAt(noise, x, y, noise.seed);
    const Floats south = warpOffsetAt(noise, x, y, noise.seed ^ 0xb5297a4dU);
    // This bends any drift smoothly into the unit circle.
    const Floats shortening = splat(1) / squareRoot(splat(0.5f) + east * east + south * south);
    const Floats columns = east * shortening * splat(mostColumns);
    const Floats rows = south * shortening * splat(mostRows);
    const Floats left = countFrom(column) + roundDown(columns);
    const Floats top = splat(static_cast<float>(row)) + roundDown(rows);
    Floats along[4];
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 4; ++n) {
      const Floats line = top + splat(static_cast<float>(n - 1));
      along[n] = interpolate(groundAt(left - splat(1), line), groundAt(left, line), groundAt(left + splat(1), line),
                             groundAt(left + splat(2), line), columns - roundDown(columns));
    }
    const Floats here = loadMap(job.ground, column, row);
    const Floats moved = interpolate(along[0], along[1], along[2], along[3], rows - roundDown(rows));
    storeMap(job.target, column, row, select(isVoid(here + moved), here, moved));
  }
};

inline void run(const Warp& warp, const OperatorJob& job, Launcher& launcher) {
  const Grid& grid = job.grid;
  // Bends that are finer than a cell would only scatter the samples.
  const double wavelength = std::max({warp.wavelength, grid.cellWidth, grid.cellHeight});
  const NoiseField noise{.x = {.perColumn = static_cast<float>(grid.cellWidth / wavelength)},
                         .y = {.perRow = static_cast<float>(grid.cellHeight / wavelength)},
                         .seed = static_cast<std::uint32_t>(warp.seed) * 0x85ebca6bU + 0x68e31da4U,
                         .stepCos = 1.6f,
                         .stepSin = 1.2f};
  launcher.forEachCell(job.target.cells,
                       WarpKernel{job, noise, static_cast<float>(std::min(warp.amount / grid.cellWidth, 1e7)),
                                  static_cast<float>(std::min(warp.amount / grid.cellHeight, 1e7))});
}

#endif
