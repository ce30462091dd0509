// The heights of a block of cells after a run of layers. Included by cell.inl.

/// A layer's values, which are NaN at its voids, and its weights from 0 to 1.
struct Sampled {
  BatchValues values;
  BatchValues weights;
};

HEIGHTSTACK_CELL void reweigh(const Blending& layer, const Batch& batch, BatchValues& weights) {
  if (!layer.reweighs) return;
  const Floats gain = splat(layer.gain);
  const Floats bias = splat(layer.bias);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) weights[i] = weights[i] * gain + bias;
}

/// Turns weights under a half into NaN, which marks a void of the layer, and the rest into the layer's opacity.
HEIGHTSTACK_CELL void clipToMasks(const Layer& layer, const Batch& batch, BatchValues& weights) {
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i)
    weights[i] = select(weights[i] < splat(0.5f), splat(voidHeight), splat(layer.blending.clippedWeight));
}

/// Makes each void of the layer either leave the height beneath unchanged or void it, as `atVoids` says.
HEIGHTSTACK_CELL void settleVoids(const Blending& layer, const Batch& batch, Sampled& sampled) {
  const Floats value = splat(layer.atVoids);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    const Mask voids = isVoid(sampled.values[i]);
    sampled.values[i] = select(voids, value, sampled.values[i]);
    sampled.weights[i] = select(voids, splat(0), sampled.weights[i]);
  }
}

/// The parts of a descriptor that a layer of Scope::direct needs.
struct DirectLayer {
  Blending blending;
  PlaneRows heights;
  PlaneRows mask;
};

template <class Sample, class Layout>
HEIGHTSTACK_CELL Fetched<Sample> fetch(Layout layout, const PlaneRows& plane, const Batch& batch) {
  return Fetched<Sample>(reinterpret_cast<const Sample*>(layout.samples(plane)) +
                         static_cast<std::ptrdiff_t>(batch.row - plane.top) * plane.pitch + batch.column);
}

/// Both planes are asked for before either is used. `MaskSample` is void for a layer with no mask.
template <class Sample, bool HasVoidCode, class MaskSample, class Layout>
HEIGHTSTACK_CELL void sampleDirectLayerAs(Layout layout, const DirectLayer& layer, const Batch& batch,
                                          Sampled& sampled) {
  const Fetched<Sample> samples = fetch<Sample>(layout, layer.heights, batch);
  if constexpr (std::is_void_v<MaskSample>) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) sampled.weights[i] = splat(1);
  } else {
    const Fetched<MaskSample> greys = fetch<MaskSample>(layout, layer.mask, batch);
    const Floats scale = splat(layer.mask.scale);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) sampled.weights[i] = saturated(greys.times(i, scale));
  }
  const Decoding decoding = decodingOf(layer.heights);
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    sampled.values[i] = decode<Sample, HasVoidCode>(samples, i, decoding, splat(voidHeight));
  }
}

template <class Sample, bool HasVoidCode, class Layout>
HEIGHTSTACK_STAGE void sampleDirectLayer(Layout layout, const DirectLayer& layer, const Batch& batch,
                                         Sampled& sampled) {
  if (layer.mask.type == SampleType::u8) {
    sampleDirectLayerAs<Sample, HasVoidCode, std::uint8_t>(layout, layer, batch, sampled);
  } else if (layer.mask.type == SampleType::u16) {
    sampleDirectLayerAs<Sample, HasVoidCode, std::uint16_t>(layout, layer, batch, sampled);
  } else if (layer.mask.pitch == 0) {
    sampleDirectLayerAs<Sample, HasVoidCode, void>(layout, layer, batch, sampled);
  } else {
    sampleDirectLayerAs<Sample, HasVoidCode, float>(layout, layer, batch, sampled);
  }
  reweigh(layer.blending, batch, sampled.weights);
  if constexpr (HasVoidCode || std::is_floating_point_v<Sample>) settleVoids(layer.blending, batch, sampled);
}

template <class Layout>
HEIGHTSTACK_CELL void applyDirectLayer(Layout layout, const DirectLayer& layer, const Batch& batch, Floats* heights) {
  const bool hasVoidCode = layer.blending.runHasVoidCodes;
  Sampled sampled;
  if (layer.heights.type == SampleType::u16 && !hasVoidCode) {
    sampleDirectLayer<std::uint16_t, false>(layout, layer, batch, sampled);
  } else if (layer.heights.type == SampleType::f32 && !hasVoidCode) {
    sampleDirectLayer<float, false>(layout, layer, batch, sampled);
  } else if (layer.heights.type == SampleType::u8) {
    sampleDirectLayer<std::uint8_t, true>(layout, layer, batch, sampled);
  } else if (layer.heights.type == SampleType::u16) {
    sampleDirectLayer<std::uint16_t, true>(layout, layer, batch, sampled);
  } else {
    sampleDirectLayer<float, true>(layout, layer, batch, sampled);
  }
  if (layer.blending.clips()) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) {
      sampled.values[i] = select(sampled.weights[i] < splat(0.5f), splat(voidHeight), sampled.values[i]);
      sampled.weights[i] = splat(layer.blending.clippedWeight);
    }
  }
  applyValues(layer.blending, sampled.values, sampled.weights, batch, heights);
}

/// Returns how many metres cells lie inside a round or rough edge. Along an ellipse's longer axis they count for less.
HEIGHTSTACK_CELL Floats depthInShapedEdge(const Layer& layer, const LayerPosition& position) {
  const Outline& outline = layer.outline;
  Floats depth = position.depthIn(outline) + splat(outline.slack);
  if (layer.edge.isEllipse) {
    const Floats x = position.along(outline.across) / splat(outline.halfWidth);
    const Floats y = position.along(outline.along) / splat(outline.halfLength);
    const float half = outline.halfWidth < outline.halfLength ? outline.halfWidth : outline.halfLength;
    depth = (splat(1) - squareRoot(x * x + y * y)) * splat(half);
  }
  if (layer.edge.roughness == 0 || !anyOf(depth >= splat(0))) return depth;
  const NoiseField& noise = layer.edge.noise;
  return depth - splat(layer.edge.roughness) * noiseAt(noise, position.along(noise.x), position.along(noise.y));
}

/// Fades the weights towards the layer's edges and voids, and makes them NaN outside a shaped edge. With a rim plane,
/// the values hold its distances.
template <Scope Widest>
HEIGHTSTACK_STAGE void feather(const Layer& layer, const Batch& batch, Sampled& sampled) {
  const bool hasRim = layer.rim.pitch != 0;
  const bool isShaped = Widest == Scope::any && layer.edge.isSet;
  BatchValues depths;
  if (isShaped) {
    HEIGHTSTACK_ROLLED
    for (int i = 0; i < batch.vectors; ++i) put(depths, i, depthInShapedEdge(layer, LayerPosition(layer, batch, i)));
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i)
      sampled.weights[i] = select(depths[i] < splat(0), splat(voidHeight), sampled.weights[i]);
    if (layer.outline.perFeather == 0) return;
  }
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    Floats depth = isShaped ? depths[i] : LayerPosition(layer, batch, i).depthIn(layer.outline);
    if (hasRim) depth = select(sampled.values[i] > depth, depth, sampled.values[i]);
    sampled.weights[i] = sampled.weights[i] * eased(depth * splat(layer.outline.perFeather));
  }
}

/// The planes of a layer, in the order in which they are read.
enum class Part : std::uint8_t { mask, rim, coverage, heights };

/// A void in a mask hides its layer, and one in a coverage is a void of the layer.
HEIGHTSTACK_CELL void weighBy(Part part, const Batch& batch, Sampled& sampled) {
  auto& [values, weights] = sampled;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    const Floats atVoids = part == Part::mask ? splat(0) : values[i];
    weights[i] = weights[i] * select(isVoid(values[i]), atVoids, saturated(values[i]));
  }
}

/// Applies the masks that are no plane, and then inversion and opacity.
template <Scope Widest>
HEIGHTSTACK_CELL void finishMasks(const TerrainJob& job, const Layer& layer, const Batch& batch, const Floats* heights,
                                  BatchValues& weights) {
  if (Widest == Scope::any && layer.readsWeights) weighByMap(job.weights, batch, weights);
  weighByTerrain(job, layer, batch, heights, weights);
  reweigh(layer.blending, batch, weights);
  if (Widest == Scope::any && layer.blending.clips()) clipToMasks(layer, batch, weights);
}

template <Scope Widest, class Layout>
HEIGHTSTACK_CELL void samplePlanes(Layout layout, const TerrainJob& job, const Layer& layer, const Batch& batch,
                                   const Floats* heights, Sampled& sampled) {
  auto& [values, weights] = sampled;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) weights[i] = splat(1);

  // One loop over the planes keeps a single copy of the sampling code in the kernel.
  HEIGHTSTACK_ROLLED
  for (Part part = Part::mask;; part = static_cast<Part>(static_cast<int>(part) + 1)) {
    const Plane& weighing = part == Part::mask ? layer.mask : layer.rim;
    const Plane& own = part == Part::coverage ? layer.coverage : layer.heights;
    const Located source = locate(layout, part < Part::coverage ? weighing : own);
    const Located coverage = part == Part::heights ? locate(layout, layer.coverage) : Located{};
    if (source.plane != nullptr) samplePlane(layer, source, coverage, batch, values);
    if (part == Part::heights) break;
    if (source.plane != nullptr && part != Part::rim) weighBy(part, batch, sampled);
    if (part == Part::mask) finishMasks<Widest>(job, layer, batch, heights, weights);
    if (part == Part::rim && (layer.outline.perFeather != 0 || (Widest == Scope::any && layer.edge.isSet)))
      feather<Widest>(layer, batch, sampled);
  }
}

/// Turns what the layer's source gave into its values: in metres, and with all of its voids.
HEIGHTSTACK_STAGE void finishValues(const Layer& layer, const Batch& batch, Sampled& sampled) {
  auto& [values, weights] = sampled;
  const bool isConstant = layer.isConstant;
  if (layer.rescales) {
    const Floats scale = splat(layer.scale);
    const Floats offset = splat(layer.offset);
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) values[i] = isConstant ? offset : values[i] * scale + offset;
  }
  if (layer.outline.clips) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) {
      values[i] = select(LayerPosition(layer, batch, i).isOn(layer.outline), values[i], splat(voidHeight));
    }
  }
  if (layer.coverage.pitch != 0 || layer.blending.clips() || layer.edge.isSet) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) values[i] = select(isVoid(weights[i]), weights[i], values[i]);
  }
  settleVoids(layer.blending, batch, sampled);
}

HEIGHTSTACK_STAGE void markTopLayer(const TerrainJob& job, const Layer& layer, const Batch& batch,
                                    const BatchValues& weights, const BatchValues& before, const Floats* heights) {
  const Rect cells = job.topLayerCells;
  if (batch.row < cells.top || batch.row >= cells.bottom) return;
  HEIGHTSTACK_UNROLL
  for (int i = 0; i < batch.vectors; ++i) {
    const Floats after = heights[i * batch.stride];
    const Mask changed = unless(after == after, after == before[i]);
    storeWithin(job.marksWeights ? weights[i] : splat(static_cast<float>(layer.index)),
                layer.isBase ? splat(0) < splat(1) : changed, job.topLayers.at(cells.left, batch.row),
                batch.columnOf(i) - cells.left, cells.right - cells.left);
  }
}

template <Scope Widest, class Layout>
HEIGHTSTACK_CELL void applyLayer(Layout layout, const TerrainJob& job, const Layer& layer, const Batch& batch,
                                 Floats* heights) {
  Sampled sampled;
  samplePlanes<Widest>(layout, job, layer, batch, heights, sampled);
  if (layer.noise.octaves > 0) sampleNoise(layer, batch, sampled.values);
  if (Widest == Scope::any && layer.readsValues) sampleMap(job.values, batch, sampled.values);
  if (Widest == Scope::any && layer.curve.count > 0) sampleCurve(layer.curve, batch, heights, sampled.values);
  const bool isShape = Widest == Scope::any && layer.shape.effect != ShapeEffect::none;
  if (isShape) sampleShape(layer, batch, heights, sampled.values);
  finishValues(layer, batch, sampled);
  if (Widest == Scope::any && layer.givesWeight) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i)
      heights[i * batch.stride] = isShape ? sampled.weights[i] * saturated(sampled.values[i]) : sampled.weights[i];
    return;
  }
  BatchValues before;
  const bool marks = Widest == Scope::any && job.topLayers.data != nullptr;
  if (marks) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) before[i] = heights[i * batch.stride];
  }
  if (Widest == Scope::any && layer.addsToVoids) {
    HEIGHTSTACK_UNROLL
    for (int i = 0; i < batch.vectors; ++i) {
      const Floats height = heights[i * batch.stride];
      heights[i * batch.stride] = select(both(isVoid(height), sampled.weights[i] > splat(0)), splat(0), height);
    }
  }
  applyValues(layer.blending, sampled.values, sampled.weights, batch, heights);
  if (marks) markTopLayer(job, layer, batch, sampled.weights, before, heights);
}

/// Applies one layer, or a plain run from it up, and returns how many layers it applied.
template <Scope Widest, class Layout>
HEIGHTSTACK_CELL int applyNext(Layout layout, const TerrainJob& job, int next, Block& block) {
  const Layer& layer = job.layers[next];
  if (Widest >= Scope::sampled &&
      (layer.blending.scope >= Scope::sampled || (Widest == Scope::any && job.topLayers.data != nullptr))) {
    for (int n = 0; n < block.batches; ++n) {
      const Block::Piece piece = block.partOf(n, job.bounds[next], layer.isScattered);
      if (piece.heights != nullptr) applyLayer<Widest>(layout, job, layer, piece.batch, piece.heights);
    }
    return 1;
  }
  // Without the code for plain runs, more threads fit a GPU, which is worth more to a direct layer.
  if (Widest == Scope::direct || (Widest >= Scope::sampled && layer.blending.plainRun == 0)) {
    const DirectLayer direct{fetchedWhole(layer.blending), fetchedWhole<PlaneRows>(layer.heights),
                             fetchedWhole<PlaneRows>(layer.mask)};
    for (int n = 0; n < block.batches; ++n) applyDirectLayer(layout, direct, block.batch(n), block.heights(n));
    return 1;
  }
  const int count = layer.blending.plainRun < job.layerCount - next ? layer.blending.plainRun : job.layerCount - next;
  if (layer.blending.runHasVoidCodes) {
    addPlainRun<true>(layout, &layer, count, block);
  } else {
    addPlainRun<false>(layout, &layer, count, block);
  }
  return count;
}

/// Applies the job's layers, bottom to top, to the block's heights, which hold what lies beneath them.
template <Scope Widest, class Layout>
HEIGHTSTACK_CELL void composite(Layout layout, const TerrainJob& job, Block& block) {
  for (int next = 0;; next += applyNext<Widest>(layout, job, next, block)) {
    if constexpr (Widest >= Scope::sampled) next = block.nextLayer(job, next);
    if (next >= job.layerCount) return;
  }
}
