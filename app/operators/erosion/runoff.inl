// The kernels of erosion by running water. Included by grid_kernels.inl.
//
// Back ends differ in what `minimum` and `maximum` make of NaN, so a void is always set aside by `select`.

/// Keeps the sea's floor as it is, and the land above the sea.
HEIGHTSTACK_CELL Floats keptAshore(const ErosionLaw& law, Floats surface, Floats ground) {
  const Floats sea = splat(law.seaLevel);
  const Floats lowest = maximum(sea + minimum(ground - sea, splat(1000)) * splat(0.03f), splat(law.lowestLand));
  return select(ground > sea, maximum(surface, minimum(lowest, ground)), ground);
}

/// Returns noise whose lattice is turned away from the grid's. The wavelength is in nominal cells.
HEIGHTSTACK_CELL Floats turnedNoise(const ErosionLaw& law, int column, int row, float wavelength, std::uint32_t salt) {
  const Floats x = countFrom(column) * splat(law.perColumn / wavelength) + splat(0.37f * static_cast<float>(salt));
  const Floats y = splat(static_cast<float>(row) * (law.perRow / wavelength));
  return gradientNoise(x * splat(0.8f) + y * splat(0.6f), y * splat(0.8f) - x * splat(0.6f), law.seed + salt);
}

/// Samples a map a few cells away, bilinearly. Beside a void it gives the cell's own value.
HEIGHTSTACK_CELL Floats shifted(const MapView& map, int column, int row, Floats east, Floats south) {
  const Floats left = countFrom(column) + roundDown(east);
  const Floats top = splat(static_cast<float>(row)) + roundDown(south);
  const Floats across = east - roundDown(east);
  Floats lines[2];
  HEIGHTSTACK_UNROLL
  for (int n = 0; n < 2; ++n) {
    const Floats first = gatherMap(map, left, top + splat(static_cast<float>(n)));
    lines[n] = first + (gatherMap(map, left + splat(1), top + splat(static_cast<float>(n))) - first) * across;
  }
  const Floats value = lines[0] + (lines[1] - lines[0]) * (south - roundDown(south));
  return select(isVoid(value), loadMap(map, column, row), value);
}

HEIGHTSTACK_CELL void runCell(const RefineSoil& job, int column, int row) {
  const ErosionLaw& law = job.law;
  const Floats ground = loadMap(job.ground, column, row);
  const Floats coarse = loadMap(job.coarseGround, column, row);
  const Floats usualRise = splat(law.cell * law.usualSlope);
  const Floats worn = saturated(absolute(coarse - loadMap(job.coarse.surface, column, row)) * splat(2) / usualRise);
  // Valleys follow the rows and diagonals of the level that cut them, until they are bent.
  constexpr float farthest = RefineSoil::halo - 1;
  const Floats east = clamped(turnedNoise(law, column, row, 10, 1) * worn * splat(law.meander), -farthest, farthest);
  const Floats south = clamped(turnedNoise(law, column, row, 10, 2) * worn * splat(law.meander), -farthest, farthest);
  const Floats surface = shifted(job.coarse.surface, column, row, east, south);
  const Floats rock = shifted(job.coarse.bedrock, column, row, east, south);
  // Wear has taken much of the ground's small hollows, and sediment hides what is thinner than itself.
  const Floats detail = (ground - coarse) * select(ground > coarse, splat(1), splat(1) - splat(0.6f) * worn);
  const Floats buried = saturated((surface - rock) / (absolute(detail) + splat(0.02f) * usualRise));
  const Floats top = keptAshore(law, surface + detail * (splat(1) - buried), ground);
  storeMap(job.fine.surface, column, row, top);
  storeMap(job.fine.bedrock, column, row, select(ground > splat(law.seaLevel), minimum(rock + detail, top), top));
}

HEIGHTSTACK_CELL void runCell(const StartRunoff& job, int column, int row) {
  const Floats water = loadMap(job.flow, column, row) * splat(job.cellsPerArea);
  storeMap(job.runoff.water, column, row, minimum(water, splat(20'000)));
  storeMap(job.runoff.load, column, row, splat(0));
  const Floats noise =
      splat(1.5f) * turnedNoise(job.law, column, row, 2.3f, 3) + splat(1.8f) * turnedNoise(job.law, column, row, 17, 4);
  storeMap(job.softness, column, row, maximum(splat(1) + noise, splat(0.1f)));
}

/// The slope down to each neighbour. The sea is level, and past an edge or a void the ground goes on more gently.
struct Slopes {
  Floats down[8];

  HEIGHTSTACK_CELL Slopes(const ErosionLaw& law, const Neighbourhood& heights) {
    const Floats sea = splat(law.seaLevel);
    const Floats here = select(heights.here < sea, sea, heights.here);
    Floats drops[8];
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 8; ++n) drops[n] = here - select(heights.around[n] < sea, sea, heights.around[n]);
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 8; ++n) {
      const Floats behind = drops[(n + 4) % 8];
      const Floats onward = select(behind < splat(0), splat(-0.3f) * behind, splat(0));
      down[n] = select(isVoid(drops[n]), onward, drops[n]) * splat(law.nearness[n]);
    }
  }
};

/// Water divides by the fourth power of the slopes, whose sum over a plane is the same whichever way that faces.
HEIGHTSTACK_CELL Floats weightOf(Floats slope) {
  const Floats held = select(slope > splat(1e-6f), minimum(slope, splat(1e3f)), splat(0));
  return (held * held) * (held * held);
}

HEIGHTSTACK_CELL void runCell(const ShareRunoff& job, int column, int row) {
  const Slopes slopes(job.law, Neighbourhood(job.surface, column, row));
  Floats total = splat(1e-24f);
  HEIGHTSTACK_UNROLL
  for (const Floats slope : slopes.down) total = total + weightOf(slope);
  const Floats share = splat(1) / total;
  storeMap(job.shares.water, column, row, loadMap(job.runoff.water, column, row) * share);
  storeMap(job.shares.load, column, row, loadMap(job.runoff.load, column, row) * share);
}

/// What a cell's neighbours bring to it. Heights count in cells, so that they compare with slopes.
struct Surroundings {
  Floats water = splat(1);
  Floats load = splat(0);
  Floats slope = splat(0);
  Floats steepest = splat(0);
  Floats sediment;
  Floats looseInflow = splat(0);  ///< The slopes towards the cell, as far as there is sediment to come down them.
  Floats concavity = splat(0);

  HEIGHTSTACK_CELL Surroundings(const MoveRunoff& job, const Neighbourhood& heights, const Neighbourhood& rocks,
                                int column, int row)
      : sediment(maximum(heights.here - rocks.here, splat(0)) * splat(1 / job.law.cell)) {
    const Neighbourhood waters(job.shares.water, column, row);
    const Neighbourhood loads(job.shares.load, column, row);
    const Slopes slopes(job.law, heights);
    HEIGHTSTACK_UNROLL
    for (int n = 0; n < 8; ++n) {
      const Floats down = slopes.down[n];
      const Floats weight = weightOf(absolute(down));
      const Mask gives = down < splat(0);
      water = select(gives, water + weight * waters.around[n], water);
      load = select(gives, load + weight * loads.around[n], load);
      slope = select(gives, slope, slope + weight);
      steepest = maximum(steepest, down);
      const Floats theirs = maximum(heights.around[n] - rocks.around[n], splat(0)) * splat(1 / job.law.cell);
      const Floats outflow = select(gives, maximum(down, splat(0) - theirs), minimum(down, sediment));
      looseInflow = select(isVoid(heights.around[n]), looseInflow, looseInflow - outflow);
      concavity = select(isVoid(heights.around[n] + heights.around[(n + 4) % 8]), concavity, concavity - down);
    }
    slope = squareRoot(squareRoot(slope * splat(1 / 1.5f)));
  }
};

/// Returns 1 where a hard bed lies bare, and 0 in a soft one or under sediment.
HEIGHTSTACK_CELL Floats hardBedAt(const ErosionLaw& law, int column, int row, Floats height, Floats sediment) {
  if (law.hardness == 0) return splat(0);
  const Floats bed =
      gradientNoise(height * splat(law.bedsPerMetre) + countFrom(column) * splat(law.perColumn * law.bedsPerCell),
                    splat(0.31f + static_cast<float>(row) * (law.perRow * law.bedsPerCell)), law.bedSeed);
  return saturated(bed * splat(14) + splat(0.3f)) * saturated(splat(1) - sediment * splat(4));
}

HEIGHTSTACK_CELL void runCell(const MoveRunoff& job, int column, int row) {
  const ErosionLaw& law = job.law;
  const Neighbourhood heights(job.before.surface, column, row);
  const Neighbourhood rocks(job.before.bedrock, column, row);
  const Surroundings near(job, heights, rocks, column, row);
  const Floats steepness = near.slope * splat(1 / law.usualSlope);
  const Floats hard = hardBedAt(law, column, row, heights.here, near.sediment) * splat(law.hardness);
  const Floats softness = loadMap(job.softness, column, row) * (splat(1) - splat(0.8f) * hard);

  // A stream cuts by its power where it is steeper than its load needs. Rivers that are large for this level were cut
  // by those before, and here mostly lay down.
  const Floats root = squareRoot(near.water);
  const Floats graded =
      minimum(splat(law.grading) * near.load / (near.water * squareRoot(root)) + splat(1e-9f), splat(0.6f));
  const Floats power = maximum(root - splat(1.5f), splat(0));
  const Floats pace = splat(law.incision) * power * softness /
                      ((splat(1) + splat(0.042f) * power + splat(0.002f) * near.water) * (splat(0.4f) + steepness));
  const Floats incised = minimum(pace, splat(0.7f)) * maximum(near.slope - splat(0.4f) * graded, splat(0));

  // Rock slides where it is too steep, and soft beds retreat from under hard ones.
  const Floats resting = splat(law.restingSlope) * (splat(1.3f) - splat(0.3f) * softness) + splat(3) * hard;
  const Floats slid = splat(law.sliding) * maximum(near.slope - resting, splat(0));
  const Floats weathered = splat(law.weathering) * (splat(law.hardness) - hard) *
                           maximum(near.slope - splat(0.25f * law.usualSlope), splat(0));
  const Floats cut = minimum(incised + slid + weathered, splat(0.8f) * near.steepest);

  const Floats lack = maximum(graded - near.slope, splat(0));
  const Floats laid = lack * minimum(splat(0.3f) * near.load / graded, splat(0.2f));
  const Floats creep = splat(law.hillCreep) + splat(law.plainCreep) / (splat(1) + splat(60) * steepness * steepness);
  const Floats rise = laid - cut + splat(0.025f) * near.looseInflow + creep * near.concavity;

  const Floats surface = keptAshore(law, heights.here + rise * splat(law.cell), loadMap(job.ground, column, row));
  const Floats load = near.load + cut - laid;
  storeMap(job.after.surface, column, row, surface);
  storeMap(job.after.bedrock, column, row, minimum(rocks.here, surface));
  storeMap(job.runoff.water, column, row, near.water);
  // A load that dwindled into denormal numbers would slow a CPU.
  storeMap(job.runoff.load, column, row, select(load > splat(1e-12f), load, splat(0)));
}

HEIGHTSTACK_CELL void runCell(const FinishSoil& job, int column, int row) {
  const Floats ground = loadMap(job.ground, column, row);
  const Floats surface = loadMap(job.soil.surface, column, row);
  const Floats refill = minimum(surface, ground) - loadMap(job.soil.bedrock, column, row);
  storeMap(job.heights, column, row,
           canonical(job.share == 1 ? surface : ground + splat(job.share) * (surface - ground)));
  storeMap(job.refill, column, row, select(refill > splat(0), splat(job.share) * refill, splat(0)));
}
