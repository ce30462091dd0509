// Fractal gradient noise: a function of ground metres alone, so the same landscape at any resolution.
// Included by cell.inl.

/// One axis of the lattice cell around a point.
struct LatticeSide {
  Floats from;     ///< The position across the cell, from 0 to 1.
  Floats fade;     ///< That position, eased so that neither slope nor curvature jumps at a lattice line.
  Bits near, far;  ///< The hashes of the two lattice lines.

  HEIGHTSTACK_CELL LatticeSide(Floats position, std::uint32_t prime) {
    // Adding this rounds to a whole number and leaves it in the low bits, which is faster than converting.
    const Floats shift = splat(0x1.8p23f);
    const Floats line = position - splat(0.5f) + shift;
    from = position - (line - shift);
    fade = from * from * from * (from * (from * splat(6) - splat(15)) + splat(10));
    near = bitsOf(line) * splatBits(prime);
    far = near + splatBits(prime);
  }
};

/// Returns the height at (x, y) of a plane through the origin, whose tilt a hash chooses.
HEIGHTSTACK_CELL Floats tiltAt(Bits corner, Floats x, Floats y) {
  Bits hash = corner * splatBits(0x2c1b3c6dU);
  hash = (hash ^ shiftedRight<15>(hash)) * splatBits(0x297a2d39U);
  // Under the exponent of 2, any 23 bits make a float from 2 to 4.
  const Bits two = splatBits(0x40000000U);
  const Floats east = floatsOf(shiftedRight<9>(hash) | two) - splat(3);
  const Floats north = floatsOf((hash & splatBits(0x007fffffU)) | two) - splat(3);
  return east * x + north * y;
}

/// Returns noise from -1 to 1, with a standard deviation near 0.18.
HEIGHTSTACK_CELL Floats gradientNoise(Floats x, Floats y, std::uint32_t seed) {
  const LatticeSide east(x, 0x8da6b343U);
  const LatticeSide north(y, 0xd8163841U);
  const Bits lower = north.near ^ splatBits(seed);
  const Bits upper = north.far ^ splatBits(seed);
  const Floats pastX = east.from - splat(1);
  const Floats pastY = north.from - splat(1);
  const Floats southWest = tiltAt(east.near ^ lower, east.from, north.from);
  const Floats northWest = tiltAt(east.near ^ upper, east.from, pastY);
  const Floats south = southWest + east.fade * (tiltAt(east.far ^ lower, pastX, north.from) - southWest);
  const Floats top = northWest + east.fade * (tiltAt(east.far ^ upper, pastX, pastY) - northWest);
  return south + north.fade * (top - south);
}

/// Steps through the octaves of one noise, keeping the position and seed of the next.
struct Octaves {
  Floats x, y;
  std::uint32_t seed;

  HEIGHTSTACK_CELL Floats next(const NoiseField& noise) {
    const Floats value = gradientNoise(x, y, seed);
    const Floats turned = x * splat(noise.stepCos) - y * splat(noise.stepSin) + splat(0.37f);
    y = x * splat(noise.stepSin) + y * splat(noise.stepCos) + splat(0.71f);
    x = turned;
    seed += 0x9e3779b9U;
    return value;
  }
};

/// Returns two octaves of noise for warping. The result lies mostly from -1 to 1.
HEIGHTSTACK_CELL Floats warpOffsetAt(const NoiseField& noise, Floats x, Floats y, std::uint32_t seed) {
  Octaves octaves{x + splat(0.43f), y + splat(0.19f), seed};
  Floats sum = splat(0);
  HEIGHTSTACK_ROLLED
  for (int n = 0; n < 2; ++n) sum = sum + octaves.next(noise) * splat(n == 0 ? 2 : 1);
  return sum;
}

/// Returns fractal noise from 0 to 1.
HEIGHTSTACK_CELL Floats noiseAt(const NoiseField& noise, Floats x, Floats y) {
  Octaves octaves{x, y, noise.seed};
  if (noise.warp != 0) {
    octaves.x = x + splat(noise.warp) * warpOffsetAt(noise, x, y, noise.seed ^ 0x68e31da4U);
    octaves.y = y + splat(noise.warp) * warpOffsetAt(noise, x, y, noise.seed ^ 0xb5297a4dU);
  }
  Floats sum = splat(0);
  Floats share = splat(1);
  float amplitude = noise.norm;
  HEIGHTSTACK_ROLLED
  for (int n = 0; n < noise.octaves; ++n, amplitude *= noise.roughness) {
    Floats value = octaves.next(noise);
    if (noise.type != NoiseType::fbm) value = saturated(absolute(value) * splat(1.6f));
    if (noise.type == NoiseType::ridged) {
      // Finer ridges grow on the coarser ones, and leave the valleys smooth.
      value = (splat(1) - value) * (splat(1) - value) * share;
      share = saturated(value * splat(1.5f));
    }
    sum = sum + value * splat(amplitude);
  }
  if (noise.type == NoiseType::ridged) return saturated(sum);
  // Rare extremes are bent into the range, where clamping would leave them flat.
  const Floats held = clamped(sum, -1.5f, 1.5f);
  const Floats bent = held - splat(4.0f / 27) * held * held * held;
  return saturated(noise.type == NoiseType::fbm ? splat(0.5f) + splat(0.5f) * bent : bent);
}

HEIGHTSTACK_STAGE void sampleNoise(const Layer& layer, const Batch& batch, BatchValues& values) {
  HEIGHTSTACK_ROLLED
  for (int i = 0; i < batch.vectors; ++i) {
    const LayerPosition position(layer, batch, i);
    Floats value = splat(voidHeight);
    if (!position.misses(layer.outline))
      value = noiseAt(layer.noise, position.along(layer.noise.x), position.along(layer.noise.y));
    put(values, i, value);
  }
}
