// Enlarging: a cubic that is smooth across samples, never overshoots them, and never blends a void in.
// Included by cell.inl, and by the warp.

/// The slope at a sample, from the steps on either side. Fritsch and Carlson's limit keeps the curve monotone.
HEIGHTSTACK_CELL Floats limitedSlope(Floats before, Floats after) {
  const Floats lowest = minimum(splat(0), splat(3) * maximum(before, after));
  const Floats highest = maximum(splat(0), splat(3) * minimum(before, after));
  return minimum(maximum((before + after) * splat(0.5f), lowest), highest);
}

/// Returns the value a fraction `t` of the way from `from` to `to`. Beside a void, it returns the nearer sample, void
/// or not.
HEIGHTSTACK_CELL Floats interpolate(Floats before, Floats from, Floats to, Floats after, Floats t) {
  const Floats step = to - from;
  const Floats start = limitedSlope(select(isVoid(before), step, from - before), step);
  const Floats end = limitedSlope(step, select(isVoid(after), step, after - to));
  const Floats cubic = start + end - splat(2) * step;
  const Floats quadratic = step - start - cubic;
  const Floats curve = from + t * (start + t * (quadratic + t * cubic));
  const Floats bounded = minimum(maximum(curve, minimum(from, to)), maximum(from, to));
  return select(isVoid(step), select(t < splat(0.5f), from, to), bounded);
}
