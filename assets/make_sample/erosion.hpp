// Rivers that cut into rising ground, by the stream-power law. Water leaves over the edges.
#pragma once

#include "assets/make_sample/surface.hpp"

namespace heightstack::sample {

/// Returns the square metres that drain through each cell.
Surface catchmentsOf(Surface ground);

/// Moves `ground` towards the shape at which erosion balances uplift. `steepness` is the slope at which a river that
/// drains a square kilometre keeps pace; `uplift` is the metres that a steepness of 1 rises in each step.
void erode(Surface& ground, const Surface& steepness, int steps, float uplift);

}  // namespace heightstack::sample
