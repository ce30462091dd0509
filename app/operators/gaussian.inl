// The kernels of a Gaussian mean. Voids and what lies off the grid take no part, so weights are filtered beside sums.
// A cell's result does not depend on which other cells are asked for. Included by kernels.inl.

struct WeightedSum {
  Floats sum, weight;

  HEIGHTSTACK_CELL WeightedSum() : sum(splat(0)), weight(splat(0)) {}

  HEIGHTSTACK_CELL void add(Floats sums, Floats weights, Floats tap) {
    sum = sum + sums * tap;
    weight = weight + weights * tap;
  }
};

struct SumMaps {
  Map sums;
  Map weights;  ///< The weights are empty where the sums are plain heights.

  static SumMaps over(Rect cells, MapPool& pool) { return {pool.take(cells), pool.take(cells)}; }
};

struct SumSource {
  MapView sums;
  MapView weights;
};

struct SumTarget {
  MapTarget sums;
  MapTarget weights;

  HEIGHTSTACK_CELL void operator()(int column, int row, const WeightedSum& total) const {
    storeMap(sums, column, row, total.sum);
    storeMap(weights, column, row, total.weight);
  }
};

/// Writes `heightGain * height + detailGain * (height - mean)`, or with no gains the mean itself.
struct MeanTarget {
  MapView ground;
  MapTarget target;
  float heightGain = 0;
  float detailGain = 0;

  HEIGHTSTACK_CELL void operator()(int column, int row, const WeightedSum& total) const {
    const Floats height = loadMap(ground, column, row);
    const Floats mean = total.sum / total.weight;
    const Floats mixed = splat(heightGain) * height + splat(detailGain) * (height - mean);
    storeMap(target, column, row, select(isVoid(height), height, heightGain == 0 && detailGain == 0 ? mean : mixed));
  }
};

HEIGHTSTACK_CELL Floats tapOf(const Decimation& filter, int offset, float perStride) {
  const int distance = offset < 0 ? -offset : offset;
  return splat(filter.isTent ? static_cast<float>(filter.stride - distance) * perStride * perStride
                             : filter.taps[distance]);
}

HEIGHTSTACK_CELL int atLeast(int least, int value) { return value < least ? least : value; }
HEIGHTSTACK_CELL int atMost(int most, int value) { return value > most ? most : value; }

template <bool ReadsHeights>
struct DecimateRows {
  SumSource source;
  SumTarget target;
  Decimation filter;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Rect cells = source.sums.cells;
    const int middle = row * filter.stride;
    const int first = atLeast(cells.top - middle, -filter.radius);
    const int last = atMost(cells.bottom - 1 - middle, filter.radius);
    const float perStride = 1.0f / static_cast<float>(filter.stride);
    const float* sums = source.sums.field.at(cells.left, middle + first);
    WeightedSum total;
    HEIGHTSTACK_UNROLL_SOME
    for (int offset = first; offset <= last; ++offset, sums += source.sums.field.pitch) {
      const Floats value = loadInside(sums, column - cells.left, cells.right - cells.left);
      const Floats tap = tapOf(filter, offset, perStride);
      if constexpr (ReadsHeights) {
        total.sum = select(isVoid(value), total.sum, total.sum + value * tap);
        total.weight = select(isVoid(value), total.weight, total.weight + tap);
      } else {
        total.add(value, loadMap(source.weights, column, middle + offset), tap);
      }
    }
    target(column, row, total);
  }
};

template <class Target>
struct DecimateColumns {
  SumSource source;
  Target target;
  Decimation filter;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Rect cells = source.sums.cells;
    const int middle = column * filter.stride - cells.left;
    const int count = cells.right - cells.left;
    const int first = atLeast(-middle - (lanes - 1) * filter.stride, -filter.radius);
    const int last = atMost(count - 1 - middle, filter.radius);
    const float perStride = 1.0f / static_cast<float>(filter.stride);
    const float* sums = source.sums.field.at(cells.left, row);
    const float* weights = source.weights.field.at(cells.left, row);
    WeightedSum total;
    HEIGHTSTACK_UNROLL_SOME
    for (int offset = first; offset <= last; ++offset) {
      total.add(loadStrided(sums, middle + offset, filter.stride, count),
                loadStrided(weights, middle + offset, filter.stride, count), tapOf(filter, offset, perStride));
    }
    target(column, row, total);
  }
};

/// The weights of the four samples of a cubic B-spline around a cell. With a stride of 1 it changes nothing.
struct SplineWeights {
  Floats node;  ///< The index of the second of the four samples.
  Floats weights[4];

  HEIGHTSTACK_CELL SplineWeights(Floats cell, int stride) {
    const Floats step = splat(static_cast<float>(stride));
    const Floats perStep = splat(1.0f / static_cast<float>(stride));
    node = roundDown((cell + splat(0.5f)) * perStep);
    const Floats t = (cell - node * step) * perStep;
    const Floats s = splat(1) - t;
    // The weights add up to 6, a factor that cancels when sums are divided by weights.
    const Floats outer = splat(stride > 1 ? 1 : 0);
    weights[0] = s * s * s * outer;
    weights[1] = splat(4) + t * t * (splat(3) * t - splat(6));
    weights[2] = (splat(4) + s * s * (splat(3) * s - splat(6))) * outer;
    weights[3] = t * t * t;
  }
};

struct RestoreColumns {
  SumSource source;
  SumTarget target;
  int stride;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Rect cells = source.sums.cells;
    const SplineWeights spline(minimum(countFrom(column), splat(static_cast<float>(target.sums.cells.right - 1))),
                               stride);
    const Floats first = spline.node - splat(static_cast<float>(cells.left + 1));
    const Gathered<float, 4> sums(source.sums.field.at(cells.left, row), 0, first, splat(0));
    const Gathered<float, 4> weights(source.weights.field.at(cells.left, row), 0, first, splat(0));
    WeightedSum total;
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 4; ++n) total.add(sums[n], weights[n], spline.weights[n]);
    target(column, row, total);
  }
};

struct RestoreRows {
  SumSource source;
  MeanTarget target;
  int stride;

  HEIGHTSTACK_CELL void operator()(int column, int row) const {
    const Rect cells = source.sums.cells;
    const SplineWeights spline(splat(static_cast<float>(row)), stride);
    const int first = firstLaneOf(spline.node) - 1;
    const float* sums = source.sums.field.at(cells.left, first);
    const float* weights = source.weights.field.at(cells.left, first);
    WeightedSum total;
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 4; ++n, sums += source.sums.field.pitch, weights += source.sums.field.pitch) {
      total.add(loadInside(sums, column - cells.left, cells.right - cells.left),
                loadInside(weights, column - cells.left, cells.right - cells.left), spline.weights[n]);
    }
    target(column, row, total);
  }
};

/// The samples [first, end) along one axis that each stage must give, last stage first.
struct AxisSpans {
  AxisSpans(const GaussianAxis& axis, int first, int end, int side, bool isRestored) {
    const int stride = axis.stride();
    nodes = isRestored ? std::array{first / stride - 1, (end - 1) / stride + 3} : std::array{first, end};
    const auto under = [](std::array<int, 2> span, const Decimation& filter, int count) {
      return std::array{std::max(span[0] * filter.stride - filter.radius, 0),
                        std::min((span[1] - 1) * filter.stride + filter.radius + 1, count)};
    };
    thinned = under(nodes, axis.gaussian, divideUp(side - 1, axis.tent.stride) + 1);
    cells = under(thinned, axis.tent, side);
  }

  std::array<int, 2> nodes{}, thinned{}, cells{};
};

/// The ground must hold the target's cells and the Gaussian's halo, as far as the grid has them.
inline void runGaussian(const Gaussian& gaussian, Size grid, const MeanTarget& result, Launcher& launcher) {
  const Rect cells = result.target.cells;
  const bool isRestored = gaussian.columns.stride() > 1 || gaussian.rows.stride() > 1;
  const AxisSpans across(gaussian.columns, cells.left, cells.right, grid.width, isRestored);
  const AxisSpans down(gaussian.rows, cells.top, cells.bottom, grid.height, isRestored);
  const auto rectOf = [](std::array<int, 2> columns, std::array<int, 2> rows) {
    return Rect{columns[0], rows[0], columns[1], rows[1]};
  };
  SumMaps held;
  SumSource source{{result.ground.field, result.ground.cells.within(rectOf(across.cells, down.cells))}};
  const auto stage = [&]<class Kernel>(Rect rect, std::type_identity<Kernel>, const auto& parameter) {
    const SumMaps next = SumMaps::over(rect, launcher.pool());
    launcher.forEachCell(rect, Kernel{source, {next.sums.target(), next.weights.target()}, parameter});
    held = next;
    source = {held.sums.view(), held.weights.view()};
  };
  const std::array columns{source.sums.cells.left, source.sums.cells.right};
  if (gaussian.rows.tent.isTent) {
    stage(rectOf(columns, down.thinned), std::type_identity<DecimateRows<true>>(), gaussian.rows.tent);
    stage(rectOf(columns, down.nodes), std::type_identity<DecimateRows<false>>(), gaussian.rows.gaussian);
  } else {
    stage(rectOf(columns, down.nodes), std::type_identity<DecimateRows<true>>(), gaussian.rows.gaussian);
  }
  if (!isRestored)
    return launcher.forEachCell(cells, DecimateColumns<MeanTarget>{source, result, gaussian.columns.gaussian});
  const std::type_identity<DecimateColumns<SumTarget>> decimateColumns;
  if (gaussian.columns.tent.isTent) stage(rectOf(across.thinned, down.nodes), decimateColumns, gaussian.columns.tent);
  stage(rectOf(across.nodes, down.nodes), decimateColumns, gaussian.columns.gaussian);
  stage(rectOf({cells.left, cells.right}, down.nodes), std::type_identity<RestoreColumns>(), gaussian.columns.stride());
  launcher.forEachCell(cells, RestoreRows{source, result, gaussian.rows.stride()});
}
