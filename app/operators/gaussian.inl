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

  template <int Count>
  HEIGHTSTACK_CELL void put(int column, int row, const WeightedSum (&totals)[Count]) const {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      storeInside<Count>(sums.field.at(column, row) + i * vectorStep, sums.cells.right - column, totals[i].sum);
      storeInside<Count>(weights.field.at(column, row) + i * vectorStep, sums.cells.right - column, totals[i].weight);
    }
  }
};

/// Writes `heightGain * height + detailGain * (height - mean)`, or with no gains the mean itself.
struct MeanTarget {
  MapView ground;
  MapTarget target;
  float heightGain = 0;
  float detailGain = 0;

  template <int Count>
  HEIGHTSTACK_CELL void put(int column, int row, const WeightedSum (&totals)[Count]) const {
    Floats heights[Count];
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i)
      heights[i] = loadInside<Count>(ground.field.at(column, row) + i * vectorStep, target.cells.right - column);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      Floats value = totals[i].sum / totals[i].weight;
      if (heightGain != 0 || detailGain != 0)
        value = splat(heightGain) * heights[i] + splat(detailGain) * (heights[i] - value);
      storeInside<Count>(target.field.at(column, row) + i * vectorStep, target.cells.right - column,
                         select(isVoid(heights[i]), heights[i], value));
    }
  }
};

/// The taps of a filter that fall on samples [0, count) for any lane, given the middles of the first lane and the last.
struct TapRange {
  int first, end;

  HEIGHTSTACK_CELL TapRange(const Decimation& filter, int middle, int lastMiddle, int count)
      : first(filter.radius > lastMiddle ? filter.radius - lastMiddle : 0),
        end(filter.radius + (filter.radius < count - middle ? filter.radius + 1 : count - middle)) {}
};

template <bool IsTent>
HEIGHTSTACK_CELL Floats tapOf(const Decimation& filter, int index) {
  if constexpr (!IsTent) return splat(filter.taps[index]);
  return (splat(static_cast<float>(filter.stride)) - absolute(splat(static_cast<float>(index - filter.radius)))) *
         splat(filter.taps[0]);
}

template <bool IsTent, bool ReadsHeights>
struct DecimateRows {
  SumSource source;
  SumTarget target;
  Decimation filter;

  template <int Count>
  HEIGHTSTACK_CELL void batch(int column, int row) const {
    const Rect cells = source.sums.cells;
    const int middle = row * filter.stride - cells.top;
    const TapRange taps(filter, middle, middle, cells.bottom - cells.top);
    const int top = cells.top + middle - filter.radius + taps.first;
    const float* sums = source.sums.field.at(column, top);
    const float* weights = ReadsHeights ? sums : source.weights.field.at(column, top);
    WeightedSum totals[Count];
    HEIGHTSTACK_UNROLL_SOME
    for (int index = taps.first; index < taps.end; ++index) {
      const Floats tap = tapOf<IsTent>(filter, index);
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i) {
        const Floats value = loadInside<Count>(sums + i * vectorStep, cells.right - column);
        if constexpr (ReadsHeights) {
          totals[i].sum = select(isVoid(value), totals[i].sum, totals[i].sum + value * tap);
          totals[i].weight = select(isVoid(value), totals[i].weight, totals[i].weight + tap);
        } else {
          totals[i].add(value, loadInside<Count>(weights + i * vectorStep, cells.right - column), tap);
        }
      }
      sums += source.sums.field.pitch;
      weights += source.sums.field.pitch;
    }
    target.put(column, row, totals);
  }
};

template <bool IsTent, class Target = SumTarget>
struct DecimateColumns {
  SumSource source;
  Target target;
  Decimation filter;

  template <int Count>
  HEIGHTSTACK_CELL void batch(int column, int row) const {
    const Rect cells = source.sums.cells;
    const int middle = column * filter.stride - cells.left;
    const int count = cells.right - cells.left;
    const int lastMiddle = middle + ((Count - 1) * vectorStep + lanes - 1) * filter.stride;
    const float* sums = source.sums.field.at(cells.left, row);
    const float* weights = source.weights.field.at(cells.left, row);
    if constexpr (Count > 1) {
      // Vectors share their loop only where all of their taps are side by side, and inside the row.
      if (filter.stride > 1 || middle < filter.radius || lastMiddle + filter.radius >= count) {
        HEIGHTSTACK_ROLLED
        for (int i = 0; i < Count; ++i) batch<1>(column + i * vectorStep, row);
        return;
      }
    }
    const TapRange taps(filter, middle, lastMiddle, count);
    WeightedSum totals[Count];
    HEIGHTSTACK_UNROLL_SOME
    for (int index = taps.first, x = middle - filter.radius + index; index < taps.end; ++index, ++x) {
      const Floats tap = tapOf<IsTent>(filter, index);
      if constexpr (Count == 1) {
        totals[0].add(loadStrided(sums, x, filter.stride, count), loadStrided(weights, x, filter.stride, count), tap);
      } else {
        HEIGHTSTACK_UNROLL
        for (int i = 0; i < Count; ++i)
          totals[i].add(loadInside<Count>(sums + x + i * vectorStep, 0),
                        loadInside<Count>(weights + x + i * vectorStep, 0), tap);
      }
    }
    target.put(column, row, totals);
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
    WeightedSum total[1];
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 4; ++n) total[0].add(sums[n], weights[n], spline.weights[n]);
    target.put(column, row, total);
  }
};

struct RestoreRows {
  SumSource source;
  MeanTarget target;
  int stride;

  template <int Count>
  HEIGHTSTACK_CELL void batch(int column, int row) const {
    const SplineWeights spline(splat(static_cast<float>(row)), stride);
    const int first = firstLaneOf(spline.node) - 1;
    const float* sums = source.sums.field.at(column, first);
    const float* weights = source.weights.field.at(column, first);
    const int left = source.sums.cells.right - column;
    WeightedSum totals[Count];
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 4; ++n, sums += source.sums.field.pitch, weights += source.sums.field.pitch) {
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i)
        totals[i].add(loadInside<Count>(sums + i * vectorStep, left), loadInside<Count>(weights + i * vectorStep, left),
                      spline.weights[n]);
    }
    target.put(column, row, totals);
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
  if (gaussian.rows.tent.stride > 1) {
    stage(rectOf(columns, down.thinned), std::type_identity<DecimateRows<true, true>>(), gaussian.rows.tent);
    stage(rectOf(columns, down.nodes), std::type_identity<DecimateRows<false, false>>(), gaussian.rows.gaussian);
  } else {
    stage(rectOf(columns, down.nodes), std::type_identity<DecimateRows<false, true>>(), gaussian.rows.gaussian);
  }
  if (!isRestored)
    return launcher.forEachCell(cells, DecimateColumns<false, MeanTarget>{source, result, gaussian.columns.gaussian});
  if (gaussian.columns.tent.stride > 1)
    stage(rectOf(across.thinned, down.nodes), std::type_identity<DecimateColumns<true>>(), gaussian.columns.tent);
  stage(rectOf(across.nodes, down.nodes), std::type_identity<DecimateColumns<false>>(), gaussian.columns.gaussian);
  stage(rectOf({cells.left, cells.right}, down.nodes), std::type_identity<RestoreColumns>(), gaussian.columns.stride());
  launcher.forEachCell(cells, RestoreRows{source, result, gaussian.rows.stride()});
}
