// The kernel of materials.hpp. Included by grid_kernels.inl.

template <int Count>
HEIGHTSTACK_CELL void loadBatch(const MapView map, int column, int row, Floats (&values)[Count]) {
  const Rect cells = map.cells;
  if (row >= cells.top && row < cells.bottom && column >= cells.left &&
      column + (Count - 1) * vectorStep + lanes <= cells.right) {
    const float* first = map.field.at(column, row);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = loadSamples(first + i * vectorStep);
  } else {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = loadMap(map, column + i * vectorStep, row);
  }
}

/// Adding this rounds a byte's value to a whole number, which is then the float's lowest byte.
inline constexpr float roundingBias = 0x1p23f;

/// Values of a batch, with their extremes. Most batches lie wholly within an interval, or wholly beyond it.
template <int Count>
struct BoundedValues {
  Floats values[Count];
  Floats low;
  Floats high;

  /// A batch with a void has no bounds.
  HEIGHTSTACK_CELL void findBounds(Mask hasVoid) {
    low = high = values[0];
    HEIGHTSTACK_UNROLL
    for (int i = 1; i < Count; ++i) {
      low = minimum(low, values[i]);
      high = maximum(high, values[i]);
    }
    low = select(hasVoid, splat(-HUGE_VALF), low);
    high = select(hasVoid, splat(HUGE_VALF), high);
  }
  HEIGHTSTACK_CELL Mask meet(const float (&ends)[2]) const {
    return both(high >= splat(ends[0]), low <= splat(ends[1]));
  }

  HEIGHTSTACK_CELL void weigh(const Interval& interval, Floats (&weights)[Count]) const {
    if (interval.perFalloff == 0 || (!anyOf(low < splat(interval.low)) && !anyOf(high > splat(interval.high)))) return;
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) weights[i] = weights[i] * weightIn(interval, values[i]);
  }
};

/// Each material takes its share of what those above have left. Rounding what is left makes the weights add up.
template <int Count, bool GivesColours>
class MaterialMixer {
 public:
  HEIGHTSTACK_CELL MaterialMixer(const MixMaterials& job, int column, int row) : job_(job), column_(column), row_(row) {
    loadBatch(job.ground, column, row, heights_.values);
    Floats sum = splat(0);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      slopes_.values[i] = colour_[0][i] = colour_[1][i] = colour_[2][i] = splat(0);
      left_[i] = rest_[i] = splat(255);
      word_[i] = splatBits(0);
      sum = sum + heights_.values[i];
    }
    if (job.readsSlope) findSlopes(sum);
    heights_.findBounds(isVoid(sum));
    slopes_.findBounds(isVoid(sum));
  }

  HEIGHTSTACK_CELL void mix() {
    bool covers = false;
    HEIGHTSTACK_ROLLED
    for (int n = 0; n < job_.tableCount; ++n) {
      const MaterialTable& table = job_.tables[n];
      const MaterialTable::Reach reach = fetchedWhole(table.reach);
      const MaterialTable::Role role = fetchedWhole(table.role);
      if (anyOf(both(heights_.meet(reach.heights), slopes_.meet(reach.slopes)))) {
        weigh(table, role);
        covers = true;
      }
      if (covers && role.byteFactor != 0) {
        takeShare(table, role);
        covers = false;
      }
      if (role.word >= 0) writeWord(job_.weights[role.word]);
    }
    finish();
  }

 private:
  HEIGHTSTACK_CELL void findSlopes(Floats sum) {
    const SlopeScale scale = job_.rowScales != nullptr ? job_.rowScales[row_] : job_.scale;
    const Rect cells = job_.ground.cells;
    Floats(&squares)[Count] = slopes_.values;
    // Away from edges and voids, a gradient is two plain differences.
    const bool isInside = row_ > cells.top && row_ + 1 < cells.bottom && column_ > cells.left &&
                          column_ + (Count - 1) * vectorStep + lanes < cells.right;
    if (isInside) {
      const float* middle = job_.ground.field.at(column_, row_);
      const float* north = middle - job_.ground.field.pitch;
      const float* south = middle + job_.ground.field.pitch;
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i) {
        const int x = i * vectorStep;
        squares[i] =
            Gradient{(loadSamples(middle + x + 1) - loadSamples(middle + x - 1)) * splat(0.5f * scale.columnsPerMetre),
                     (loadSamples(north + x) - loadSamples(south + x)) * splat(0.5f * scale.rowsPerMetre)}
                .squared();
        sum = sum + squares[i];
      }
    }
    if (!isInside || anyOf(isVoid(sum))) {
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i) {
        const Floats here = heights_.values[i];
        squares[i] =
            select(isVoid(here), here, Gradient(job_.ground, scale, column_ + i * vectorStep, row_, here).squared());
      }
    }
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) slopes_.values[i] = degreesOf(squareRoot(squares[i]));
  }

  /// The table with the greatest weight leaves the least.
  HEIGHTSTACK_CELL void weigh(const MaterialTable& table, const MaterialTable::Role& role) {
    Floats weights[Count];
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) weights[i] = splat(1);
    HEIGHTSTACK_ROLLED
    for (int n = 0; n < role.mapCount; ++n) {
      const MaterialMap& map = job_.maps[role.firstMap + n];
      Floats values[Count];
      loadBatch(map.map, column_, row_, values);
      const Interval interval = map.interval;
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i)
        weights[i] = weights[i] * (interval.perFalloff != 0 ? weightIn(interval, values[i]) : saturated(values[i]));
    }
    const MaterialTable::Selection selection = fetchedWhole(table.selection);
    heights_.weigh(selection.heights, weights);
    slopes_.weigh(selection.slopes, weights);
    if (selection.inverts) {
      HEIGHTSTACK_UNROLL
      for (int i = 0; i < Count; ++i) weights[i] = splat(1) - weights[i];
    }
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i)
      rest_[i] = minimum(rest_[i], left_[i] * (splat(1) - weights[i] * splat(selection.opacity)));
  }

  HEIGHTSTACK_CELL void takeShare(const MaterialTable& table, const MaterialTable::Role& role) {
    const Floats colour[]{splat(table.squaredColour[0]), splat(table.squaredColour[1]), splat(table.squaredColour[2])};
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      const Floats before = left_[i] + splat(roundingBias);
      const Floats after = rest_[i] + splat(roundingBias);
      left_[i] = rest_[i];
      word_[i] = word_[i] + (bitsOf(before) - bitsOf(after)) * splatBits(role.byteFactor);
      HEIGHTSTACK_UNROLL
      for (int channel = 0; GivesColours && channel < 3; ++channel)
        colour_[channel][i] = colour_[channel][i] + (before - after) * colour[channel];
    }
  }

  HEIGHTSTACK_CELL void writeWord(const Field<float> target) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      write(target, i, floatsOf(word_[i]));
      word_[i] = splatBits(0);
    }
  }

  HEIGHTSTACK_CELL void finish() const {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (job_.cover.data != nullptr) write(job_.cover, i, splat(1) - left_[i] / splat(255));
      if (!GivesColours) continue;
      Bits word = splatBits(0);
      HEIGHTSTACK_UNROLL
      for (int channel = 2; channel >= 0; --channel)
        word = word * splatBits(256) + bitsOf(squareRoot(colour_[channel][i]) + splat(roundingBias));
      write(job_.colours, i, floatsOf(word));
    }
  }

  HEIGHTSTACK_CELL void write(const Field<float>& field, int i, Floats values) const {
    storeInside<Count>(field.at(column_, row_) + i * vectorStep, job_.cells.right - column_, values);
  }

  const MixMaterials& job_;
  int column_;
  int row_;
  BoundedValues<Count> heights_;
  BoundedValues<Count> slopes_;
  Floats left_[Count];  ///< What the materials above have left, of 255.
  Floats rest_[Count];  ///< What the tables of this material leave of that.
  Floats colour_[3][Count];
  Bits word_[Count];
};

template <bool GivesColours>
struct MaterialKernel {
  static constexpr int gpuBatchVectors =
      8;  ///< Going through the tables costs as much as their arithmetic for 4 cells.
  static constexpr int gpuBlocks = GivesColours ? 5 : 6;
  MixMaterials job;

  template <int Count>
  HEIGHTSTACK_CELL void batch(int column, int row) const {
    MaterialMixer<Count, GivesColours>(job, column, row).mix();
  }
};
