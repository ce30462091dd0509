// The kernel of descent.hpp. Included by grid_kernels.inl.

/// Returns the rank of each lane's cell as a float, whose order is that of its bits.
HEIGHTSTACK_CELL Floats rankAt(int column, int row) {
  constexpr std::uint32_t rankMask = (1U << 30U) - 1;
  // Under this exponent the low bits count in ones.
  const Bits columns = bitsOf(countFrom(column & (rankPeriod - 1)) + splat(0x1p23f)) & splatBits(rankPeriod - 1);
  Bits rank = columns | splatBits(static_cast<std::uint32_t>(row & (rankPeriod - 1)) * rankPeriod);
  // Each of these steps can be undone, so no two places get the same rank.
  rank = (rank * splatBits(0x2c1b3c6dU)) & splatBits(rankMask);
  rank = ((rank ^ shiftedRight<15>(rank)) * splatBits(0x297a2d39U)) & splatBits(rankMask);
  return floatsOf(rank + splatBits(0x00800000U));
}

HEIGHTSTACK_CELL void runCell(const FindDescents& job, int column, int row) {
  const Neighbourhood ground(job.ground, column, row);
  const Nearness nearness = job.metrics.at(row).nearness;
  const Floats rank = rankAt(column, row);
  Floats lower = splat(0);
  Floats direction = splat(0);
  Floats outlet = splat(0);
  Floats steepest = splat(voidHeight);
  HEIGHTSTACK_UNROLL
  for (int n = 0; n < 8; ++n) {
    const Floats there = ground.around[n];
    const Mask isLevel = there == ground.here;
    Floats slope = select(there < ground.here, (ground.here - there) * splat(nearness[n]), splat(voidHeight));
    if (anyOf(isLevel)) {
      const Floats other = rankAt(column + columnStep(n), row + rowStep(n));
      slope = select(both(isLevel, other < rank), splat(0) - other, slope);
    }
    const Mask isLower = slope > splat(-HeightRange::infinity);
    const Mask isSteepest = unless(isLower, slope <= steepest);
    steepest = select(isSteepest, slope, steepest);
    direction = select(isSteepest, splat(static_cast<float>(n * descentDirectionUnit)), direction);
    lower = select(isLower, lower + splat(static_cast<float>(1 << n)), lower);
    outlet = select(isVoid(there), splat(descentIsOutlet), outlet);
  }
  storeMap(job.ranks, column, row, floatsOf(bitsOf(rank) - splatBits(0x00800000U)));
  // The sea and voids lead nowhere.
  storeMap(job.target, column, row,
           select(ground.here > splat(job.seaLevel), lower + direction + outlet, splat(descentIsOutlet)));
}
