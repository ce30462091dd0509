// What masks and maps measure of the ground. operators.hpp says how this file is included.
#ifndef HEIGHTSTACK_KERNELS

/// The downhill direction, in degrees clockwise from north, within half a turn of `middle`. Level ground has none.
struct Aspect {
  double middle = 180;

  static Size halo(const Grid& /*grid*/) { return {1, 1}; }
  bool operator==(const Aspect&) const = default;
};

/// The ground's height above its Gaussian mean, in metres.
struct Convexity {
  double radius = 1;

  Size halo(const Grid& grid) const { return Gaussian::ofMetres(radius, grid).halo(); }
  bool operator==(const Convexity&) const = default;
};

/// The share of the sky that the ground within `radius` hides.
struct Occlusion {
  double radius = 1;

  /// The rays pass through the middles of cells, so the halo is at least two cells.
  Size halo(const Grid& grid) const {
    const auto cellsOf = [&](double cell, int side) {
      return static_cast<int>(std::clamp(radius / cell + 1, 2.0, side + 2.0));
    };
    return {cellsOf(grid.cellWidth, grid.size.width), cellsOf(grid.cellHeight, grid.size.height)};
  }
  bool operator==(const Occlusion&) const = default;
};

/// The square metres that drain through a cell. It needs the whole grid.
struct Flow {
  std::optional<double> seaLevel;

  bool operator==(const Flow&) const = default;
};

/// The metres that a layer whose filter moves soil has worn away, or has laid down.
struct SoilMoved {
  bool isWear = true;

  static Size halo(const Grid& /*grid*/) { return {}; }
  bool operator==(const SoilMoved&) const = default;
};

class PaintImage;

/// What a person has painted. It reads no ground, and the host samples it.
struct Painted {
  std::shared_ptr<const PaintImage> image;
  Shared<Georeference> ground;  ///< It maps ground metres to the coordinates in which the image has its place.
  bool hasVoids = false;        ///< Whether a value of zero gives a void.

  bool operator==(const Painted&) const = default;
};

/// Returns the radius for an attribute that is given none. It depends on the ground and not on the cells, so that it
/// holds at any resolution.
inline double defaultRadiusOn(const Grid& grid) { return std::max(grid.eastWest(), grid.northSouth()) / 100; }

#else

struct AspectKernel {
  OperatorJob job;
  SlopeScale scale;
  float least;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Floats here = loadMap(job.ground, column, row);
    const Gradient rise(job.ground, job.rowScales != nullptr ? job.rowScales[row] : scale, column, row, here);
    // Level ground and voids divide zero by zero.
    const Floats acute = degreesOf(absolute(rise.eastward) / absolute(rise.northward));
    const Floats fromNorth = select(rise.northward > splat(0), splat(180) - acute, acute);
    const Floats bearing = select(rise.eastward > splat(0), splat(360) - fromNorth, fromNorth);
    const Floats turns = roundDown((bearing - splat(least)) / splat(360));
    storeMap(job.target, column, row, canonical(bearing - turns * splat(360)));
  }
};

inline void run(const Aspect& aspect, const OperatorJob& job, Launcher& launcher) {
  launcher.forEachCell(job.target.cells, AspectKernel{job, SlopeScale::of({job.grid.cellWidth, job.grid.cellHeight}),
                                                      static_cast<float>(aspect.middle - 180)});
}

inline void run(const Convexity& convexity, const OperatorJob& job, Launcher& launcher) {
  runGaussian(Gaussian::ofMetres(convexity.radius, job.grid), job.grid.size, {job.ground, job.target, 0, 1}, launcher);
}

struct SoilMovedKernel {
  OperatorJob job;
  bool isWear;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Floats change = loadMap(job.after, column, row) - loadMap(job.ground, column, row);
    const Floats refill = loadMap(job.refill, column, row) * loadMap(job.weights, column, row);
    // The lesser is derived from the rounded greater, so that the two differ by just the change.
    const Floats greater = absolute(change) + select(refill > splat(0), refill, splat(0));
    const Floats lesser = greater - absolute(change);
    storeMap(job.target, column, row,
             canonical(select(isWear ? change < splat(0) : change > splat(0), greater, lesser)));
  }
};

inline void run(const SoilMoved& soil, const OperatorJob& job, Launcher& launcher) {
  launcher.forEachCell(job.target.cells, SoilMovedKernel{job, soil.isWear});
}

/// The sine of the horizon's elevation, averaged over directions, is the share of the hemisphere beneath the horizon.
struct OcclusionKernel {
  static constexpr int mostSteps = 16;
  struct Ray {
    int east, south;  ///< The step from one cell on the ray to the next.
    float share;      ///< The ray's share of the compass.
    int count;
    int steps[mostSteps];
    float perMetre[mostSteps];
  };

  MapView ground;
  MapTarget target;
  Ray rays[16];

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Floats here = loadMap(ground, column, row);
    Floats hidden = splat(0);
    HEIGHTSTACK_ROLLED
    for (const Ray& ray : rays) {
      Floats steepest = splat(0);
      HEIGHTSTACK_UNROLL_SOME
      for (int n = 0; n < ray.count; ++n) {
        const Floats there = loadMap(ground, column + ray.steps[n] * ray.east, row + ray.steps[n] * ray.south);
        const Floats rise = (there - here) * splat(ray.perMetre[n]);
        steepest = select(rise > steepest, rise, steepest);
      }
      hidden = hidden + splat(ray.share) * steepest / squareRoot(splat(1) + steepest * steepest);
    }
    storeMap(target, column, row, select(isVoid(here), here, hidden));
  }
};

inline void run(const Occlusion& occlusion, const OperatorJob& job, Launcher& launcher) {
  constexpr std::array<Cell, 16> ways{{{1, 0},
                                       {2, 1},
                                       {1, 1},
                                       {1, 2},
                                       {0, 1},
                                       {-1, 2},
                                       {-1, 1},
                                       {-2, 1},
                                       {-1, 0},
                                       {-2, -1},
                                       {-1, -1},
                                       {-1, -2},
                                       {0, -1},
                                       {1, -2},
                                       {1, -1},
                                       {2, -1}}};
  const Grid& grid = job.grid;
  OcclusionKernel kernel{job.ground, job.target, {}};
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const Cell before = ways[(i + ways.size() - 1) % ways.size()];
    const Cell after = ways[(i + 1) % ways.size()];
    const double arc = std::atan2(after.row * grid.cellHeight, after.column * grid.cellWidth) -
                       std::atan2(before.row * grid.cellHeight, before.column * grid.cellWidth);
    const double metres = std::hypot(ways[i].column * grid.cellWidth, ways[i].row * grid.cellHeight);
    const double last =
        std::floor(std::clamp<double>(occlusion.radius / metres, 1, std::max(grid.size.width, grid.size.height)));
    OcclusionKernel::Ray& ray = kernel.rays[i];
    ray = {ways[i].column, ways[i].row, static_cast<float>(std::fmod(arc / std::numbers::pi + 2, 2) / 4),
           std::min(static_cast<int>(last), OcclusionKernel::mostSteps)};
    for (int n = 1; n <= ray.count; ++n) {
      // Steps lengthen with distance, where the same error in height is a smaller one in angle.
      ray.steps[n - 1] = std::max(static_cast<int>(last * n * n / (ray.count * ray.count)), n);
      ray.perMetre[n - 1] = static_cast<float>(1 / (ray.steps[n - 1] * metres));
    }
  }
  launcher.forEachCell(job.target.cells, kernel);
}

#endif
