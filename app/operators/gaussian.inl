// The kernels of a Gaussian mean. Voids and what lies off the grid take no part, so weights are filtered beside sums.
// A cell's result does not depend on which other cells are asked for. Included by kernels.inl.

/// Where a stage gets the weights of its samples from.
enum class Weights : std::uint8_t {
  ofHeights,  ///< A void weighs 0, and any other height 1.
  stored,
  full,  ///< There is no void or edge in reach, so only sums are filtered. A void that is there makes a void.
};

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

  HEIGHTSTACK_CELL SumSource source() const {
    return {{sums.field.readOnly(), sums.cells}, {weights.field.readOnly(), sums.cells}};
  }

  template <int Count, bool WithWeights = true>
  HEIGHTSTACK_CELL void put(int column, int row, const WeightedSum (&totals)[Count]) const {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      storeInside<Count>(sums.field.at(column, row) + i * vectorStep, sums.cells.right - column, totals[i].sum);
      if constexpr (WithWeights)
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

/// A stage within a tile refers to its filter, since a thread of a GPU has no room for a copy.
template <bool IsTent, Weights Kind, class Filter = Decimation>
struct DecimateRows {
  SumSource source;
  SumTarget target;
  Filter filter;

  template <int Count>
  HEIGHTSTACK_CELL void batch(int column, int row) const {
    const Rect cells = source.sums.cells;
    const int middle = row * filter.stride - cells.top;
    const TapRange taps(filter, middle, middle, cells.bottom - cells.top);
    const int top = cells.top + middle - filter.radius + taps.first;
    const float* sums = source.sums.field.at(column, top);
    const float* weights = Kind == Weights::stored ? source.weights.field.at(column, top) : sums;
    WeightedSum totals[Count];
    HEIGHTSTACK_UNROLL_SOME
    for (int index = taps.first; index < taps.end; ++index) {
      const Floats tap = tapOf<IsTent>(filter, index);
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i) {
        const Floats value = loadInside<Count>(sums + i * vectorStep, cells.right - column);
        if constexpr (Kind == Weights::full) {
          totals[i].sum = totals[i].sum + value * tap;
        } else if constexpr (Kind == Weights::ofHeights) {
          totals[i].sum = select(isVoid(value), totals[i].sum, totals[i].sum + value * tap);
          totals[i].weight = select(isVoid(value), totals[i].weight, totals[i].weight + tap);
        } else {
          totals[i].add(value, loadInside<Count>(weights + i * vectorStep, cells.right - column), tap);
        }
      }
      sums += source.sums.field.pitch;
      weights += source.sums.field.pitch;
    }
    target.put<Count, Kind != Weights::full>(column, row, totals);
  }
};

template <bool IsTent, Weights Kind = Weights::stored, class Target = SumTarget, class Filter = Decimation>
struct DecimateColumns {
  SumSource source;
  Target target;
  Filter filter;
  float fullWeight = 0;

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
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i) {
        const auto load = [&](const float* values) HEIGHTSTACK_LAMBDA {
          if constexpr (Count == 1)
            return loadStrided(values, x, filter.stride, count);
          else
            return loadInside<Count>(values + x + i * vectorStep, 0);
        };
        totals[i].sum = totals[i].sum + load(sums) * tap;
        if constexpr (Kind == Weights::stored) totals[i].weight = totals[i].weight + load(weights) * tap;
      }
    }
    if constexpr (Kind == Weights::full) {
      HEIGHTSTACK_UNROLL
      for (WeightedSum& total : totals) total.weight = splat(fullWeight);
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
    const Spread sums(source.sums.field.at(cells.left, row), first, cells.right - cells.left);
    const Spread weights(source.weights.field.at(cells.left, row), first, cells.right - cells.left);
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

/// The samples [first, end) along one axis.
struct Span {
  int first, end;

  /// Returns the samples that the spline reads for these cells, which lie `stride` cells apart.
  HEIGHTSTACK_HOST_DEVICE Span nodes(int stride) const { return {first / stride - 1, (end - 1) / stride + 3}; }
  /// Returns the samples that a filter reads to give these ones, whether or not the grid has them.
  HEIGHTSTACK_HOST_DEVICE Span under(const Decimation& filter) const {
    return {first * filter.stride - filter.radius, (end - 1) * filter.stride + filter.radius + 1};
  }
  Span within(int count) const { return {std::max(first, 0), std::min(end, count)}; }
};

HEIGHTSTACK_HOST_DEVICE inline Rect rectOf(Span columns, Span rows) {
  return {columns.first, rows.first, columns.end, rows.end};
}

/// All stages of a Gaussian with no tent, over one tile, with the maps between them in the tile's scratch memory.
template <bool IsRestored>
struct NarrowGaussian {
  MeanTarget result;
  Decimation columns;
  Decimation rows;
  float fullWeight;

  /// Returns the most rows for which the maps of a tile fit its scratch memory.
  int tileRows() const {
    const int nodes = IsRestored ? divideUp(tileColumns - 1, columns.stride) + 4 : tileColumns;
    const Span cells = Span{0, nodes}.under(columns);
    const int nodeRows =
        scratchFloats / 2 / (std::max(cells.end - cells.first, tileColumns) + (IsRestored ? nodes : 0));
    return IsRestored ? (nodeRows - 4) * rows.stride + 1 : nodeRows;
  }

  HEIGHTSTACK_CELL void operator()(Rect tile, const TileTeam& team) const {
    const Span across{tile.left, tile.right};
    const Span down{tile.top, tile.bottom};
    const Span nodeColumns = IsRestored ? across.nodes(columns.stride) : across;
    const Span nodeRows = IsRestored ? down.nodes(rows.stride) : down;
    const Rect wanted = rectOf(nodeColumns.under(columns), nodeRows.under(rows));
    const Rect held = wanted.within(result.ground.cells);
    const SumSource heights{{result.ground.field, held}};
    const SumTarget thinned = mapsAt(team.scratch, rectOf({held.left, held.right}, nodeRows));
    const Rect nodeCells = rectOf(nodeColumns, nodeRows);
    const SumTarget nodes = mapsAt(team.scratch + scratchFloats - floatsFor(nodeCells), nodeCells);

    // Most tiles have no void or edge in reach, and get the same bits for half the work.
    bool isFull = floatsFor(held) == floatsFor(wanted);
    if (isFull) {
      team.forEachCell(thinned.sums.cells,
                       DecimateRows<false, Weights::full, const Decimation&>{heights, thinned, rows});
      isFull = !team.hasVoid(thinned.sums.field.data, floatsFor(thinned.sums.cells) / 2);
    }
    if (isFull) {
      filterColumns<Weights::full>(thinned, nodes, team);
    } else {
      team.forEachCell(thinned.sums.cells,
                       DecimateRows<false, Weights::ofHeights, const Decimation&>{heights, thinned, rows});
      filterColumns<Weights::stored>(thinned, nodes, team);
    }
    if constexpr (IsRestored) {
      const SumTarget widened = mapsAt(team.scratch, rectOf(across, nodeRows));
      team.forEachCell(widened.sums.cells, RestoreColumns{nodes.source(), widened, columns.stride});
      team.forEachCell(tile, RestoreRows{widened.source(), result, rows.stride});
    }
  }

 private:
  static HEIGHTSTACK_CELL int floatsFor(Rect cells) {
    return 2 * (cells.right - cells.left) * (cells.bottom - cells.top);
  }

  static HEIGHTSTACK_CELL SumTarget mapsAt(float* memory, Rect cells) {
    return {{Field<float>::over(cells, memory), cells},
            {Field<float>::over(cells, memory + floatsFor(cells) / 2), cells}};
  }

  /// If nothing is to be restored, the nodes are the tile's own cells, and go straight into the result.
  template <Weights Kind>
  HEIGHTSTACK_CELL void filterColumns(const SumTarget& thinned, const SumTarget& nodes, const TileTeam& team) const {
    if constexpr (IsRestored) {
      team.forEachCell(nodes.sums.cells, DecimateColumns<false, Kind, SumTarget, const Decimation&>{
                                             thinned.source(), nodes, columns, fullWeight});
    } else {
      team.forEachCell(nodes.sums.cells, DecimateColumns<false, Kind, MeanTarget, const Decimation&>{
                                             thinned.source(), result, columns, fullWeight});
    }
  }
};

/// The samples along one axis that each stage must give, last stage first.
struct AxisSpans {
  AxisSpans(const GaussianAxis& axis, Span wanted, int side) {
    const int thinnedCount = divideUp(side - 1, axis.tent.stride) + 1;
    nodes = wanted.nodes(axis.stride());
    twiceThinned = nodes.under(axis.gaussian).within(divideUp(thinnedCount - 1, axis.secondTent.stride) + 1);
    thinned = twiceThinned.under(axis.secondTent).within(thinnedCount);
    cells = thinned.under(axis.tent).within(side);
  }

  Span nodes{}, twiceThinned{}, thinned{}, cells{};
};

/// Runs each stage over all the cells in turn, which costs little once the first has thinned the samples.
inline void runWideGaussian(const Gaussian& gaussian, Size grid, const MeanTarget& result, Launcher& launcher) {
  const Rect cells = result.target.cells;
  const AxisSpans across(gaussian.columns, {cells.left, cells.right}, grid.width);
  const AxisSpans down(gaussian.rows, {cells.top, cells.bottom}, grid.height);
  SumMaps held;
  SumSource source{{result.ground.field, result.ground.cells.within(rectOf(across.cells, down.cells))}};
  const auto stage = [&]<class Kernel>(Rect rect, std::type_identity<Kernel>, const auto& parameter) {
    const SumMaps next = SumMaps::over(rect, launcher.pool());
    launcher.forEachCell(rect, Kernel{source, {next.sums.target(), next.weights.target()}, parameter});
    held = next;
    source = {held.sums.view(), held.weights.view()};
  };
  const Span columns{source.sums.cells.left, source.sums.cells.right};
  const GaussianAxis& rows = gaussian.rows;
  if (rows.tent.stride > 1) {
    stage(rectOf(columns, down.thinned), std::type_identity<DecimateRows<true, Weights::ofHeights>>(), rows.tent);
    if (rows.secondTent.stride > 1)
      stage(rectOf(columns, down.twiceThinned), std::type_identity<DecimateRows<true, Weights::stored>>(),
            rows.secondTent);
    stage(rectOf(columns, down.nodes), std::type_identity<DecimateRows<false, Weights::stored>>(), rows.gaussian);
  } else {
    stage(rectOf(columns, down.nodes), std::type_identity<DecimateRows<false, Weights::ofHeights>>(), rows.gaussian);
  }
  if (gaussian.columns.tent.stride > 1)
    stage(rectOf(across.thinned, down.nodes), std::type_identity<DecimateColumns<true>>(), gaussian.columns.tent);
  if (gaussian.columns.secondTent.stride > 1)
    stage(rectOf(across.twiceThinned, down.nodes), std::type_identity<DecimateColumns<true>>(),
          gaussian.columns.secondTent);
  stage(rectOf(across.nodes, down.nodes), std::type_identity<DecimateColumns<false>>(), gaussian.columns.gaussian);
  stage(rectOf({cells.left, cells.right}, down.nodes), std::type_identity<RestoreColumns>(), gaussian.columns.stride());
  launcher.forEachCell(cells, RestoreRows{source, result, rows.stride()});
}

template <bool IsRestored>
void runNarrowGaussian(const Gaussian& gaussian, const MeanTarget& result, Launcher& launcher) {
  const NarrowGaussian<IsRestored> kernel{result, gaussian.columns.gaussian, gaussian.rows.gaussian,
                                          gaussian.fullWeight()};
  launcher.forEachTile(result.target.cells, kernel.tileRows(), kernel);
}

/// The ground must hold the target's cells and the Gaussian's halo, as far as the grid has them.
inline void runGaussian(const Gaussian& gaussian, Size grid, const MeanTarget& result, Launcher& launcher) {
  // Beyond this stride, the maps between the stages are too small to be worth the halos of tiles.
  constexpr int widestInTiles = 4;
  const int stride = std::max(gaussian.columns.stride(), gaussian.rows.stride());
  if (stride > widestInTiles) return runWideGaussian(gaussian, grid, result, launcher);
  if (stride > 1) return runNarrowGaussian<true>(gaussian, result, launcher);
  runNarrowGaussian<false>(gaussian, result, launcher);
}
