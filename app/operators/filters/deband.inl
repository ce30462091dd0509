#ifndef HEIGHTSTACK_KERNELS

/// Each cell takes the widest of several Gaussian means that differs from the ground around it by no more than
/// rounding would explain. Rough ground is explained by none, and stays as it is.
struct Deband {
  static constexpr std::string_view name = "deband";
  static constexpr std::string_view help = "Smooths away the steps of an 8-bit heightmap";
  static constexpr int widestSigma = 32;  ///< The unit is cells, since bands come from the samples and not the ground.
  std::optional<double> step;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Deband::step, {"step", "The height of the steps; unset, it is found", quantities::rise})};
  }

  /// Returns the window over which a mean is compared with the ground.
  static Gaussian windowFor(int sigma, Size grid) { return Gaussian::ofCells(1.5 * sigma + 1, grid); }
  static Size halo(const Grid& grid) {
    const Size mean = Gaussian::ofCells(widestSigma, grid.size).halo();
    const Size window = windowFor(widestSigma, grid.size).halo();
    return {mean.width + window.width, mean.height + window.height};
  }

  bool needsFitting() const { return !step; }
  /// The heights of level patches are multiples of the step apart, even after enlarging. Ground with no steps gives 0.
  static Deband fittedTo(const SpillableRaster& ground) {
    constexpr std::size_t mostLevels = 70'000;
    std::set<float> levels;
    forEachBand(ground.cells(), ground.bandRows(), [&](Rect band) {
      const Piece piece = ground.read(band.grown(1).within(ground.cells()));
      for (int y = std::max(band.top, 1); y < band.bottom && levels.size() <= mostLevels; ++y) {
        const float* row = piece.floats().at(0, y);
        const float* north = piece.floats().at(0, y - 1);
        float last = voidHeight;
        for (int x = 1; x < band.right; ++x) {
          const bool isLevel = row[x] == row[x - 1] && row[x] == north[x] && row[x] == north[x - 1];
          if (isLevel && row[x] != last) levels.insert(last = row[x]);
        }
      }
    });
    // A few levels are plateaus, whose cliffs are real.
    if (levels.size() < 10 || levels.size() > mostLevels) return {0};
    std::vector<double> gaps;
    for (auto level = std::next(levels.begin()); level != levels.end(); ++level)
      gaps.push_back(1.0 * *level - *std::prev(level));
    std::ranges::sort(gaps);
    const double usual = gaps[gaps.size() / 4];
    const auto isMultiple = [&](double gap) {
      return gap > usual / 2 && std::abs(std::remainder(gap, usual)) < 0.02 * usual;
    };
    return {10 * static_cast<std::size_t>(std::ranges::count_if(gaps, isMultiple)) >= 8 * gaps.size() ? usual : 0};
  }
  bool operator==(const Deband&) const = default;
};

#else

struct SquareKernel {
  MapView source;
  MapTarget target;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Floats value = loadMap(source, column, row);
    storeMap(target, column, row, value * value);
  }
};

struct DebandKernel {
  OperatorJob job;
  MapView sofar, detail, variance;
  float step;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Floats height = loadMap(job.ground, column, row);
    // Rounding a slope to a step leaves a variance of a twelfth of its square.
    const Floats ratio = loadMap(variance, column, row) * splat(12) / splat(step * step);
    const Floats trust = eased((splat(1.7f) - ratio) * splat(1 / 0.6f));
    const Floats mean = height - clamped(loadMap(detail, column, row), -0.499f * step, 0.499f * step);
    const Floats before = loadMap(sofar, column, row);
    storeMap(job.target, column, row, select(trust > splat(0), before + trust * (mean - before), before));
  }
};

inline void run(const Deband& deband, const OperatorJob& job, Launcher& launcher) {
  const Size grid = job.grid.size;
  const Rect cells = job.target.cells;
  MapView sofar = job.ground;
  for (int sigma = 1; sigma <= Deband::widestSigma; sigma *= 2) {
    const Gaussian window = Deband::windowFor(sigma, grid);
    const Map detail = launcher.pool().take(withHalo(cells, window.halo(), grid));
    const Map squares = launcher.pool().take(detail.cells);
    const Map variance = launcher.pool().take(cells);
    runGaussian(Gaussian::ofCells(sigma, grid), grid, {job.ground, detail.target(), 0, 1}, launcher);
    launcher.forEachCell(detail.cells, SquareKernel{detail.view(), squares.target()});
    runGaussian(window, grid, {squares.view(), variance.target()}, launcher);
    launcher.forEachCell(
        cells, DebandKernel{job, sofar, detail.view(), variance.view(), static_cast<float>(deband.step.value_or(0))});
    sofar = {job.target.field.readOnly(), cells};
  }
}

#endif
