#include "assets/make_sample/stamps.hpp"

#include <cmath>

#include "assets/make_sample/noise.hpp"

namespace heightstack::sample {
namespace {

/// Returns noise that is stretched along the rays from the middle. It is 0 in the gullies.
float ribsAt(Point point, float ribs, unsigned seed) {
  const float radius = std::max(std::hypot(point.east, point.north), 1.0f);
  const float reach = (1 + radius / 6000) / radius;
  return std::abs(Noise{6.3f / ribs, 3, seed}.at({point.east * reach, point.north * reach}));
}

}  // namespace

Surface volcano() {
  Surface cone = Surface::from(513, 5200, [](Point point) {
    const Point bent = warped(warped(point, 700, 11), 130, 12);
    const float radius = std::hypot(bent.east, bent.north);
    const float flank = std::exp(-radius / 1250) * smoothStep(2750, 1500, radius);
    const float gullies = (0.1f * ribsAt(bent, 16, 13) + 0.035f * ribsAt(bent, 55, 14)) * smoothStep(150, 750, radius);
    const float vent = 0.34f * smoothStep(330, 60, radius);
    return flank + gullies * std::sqrt(flank) - vent + 0.008f * Noise{160, 3, 15}.at(point) * flank;
  });
  const float summit = std::ranges::max(cone.values);
  for (float& height : cone.values) height /= summit;
  return cone;
}

Surface crater() {
  return Surface::from(257, 1900, [](Point point) {
    const Point bent = warped(point, 170, 21);
    const float radius = std::hypot(bent.east, bent.north) / 480;
    const float bowl = 190 * radius * radius - 120;
    const float ejecta = 70 / (radius * radius * radius + 1e-3f);
    const float ribs = 22 * ribsAt(bent, 30, 22) * std::exp(-3 * (radius - 1) * (radius - 1));
    // The crater ends short of the stamp's edges, which would show in a map of the layers.
    return (std::min(bowl, ejecta) + ribs) * std::clamp((1.8f - radius) / 0.6f, 0.0f, 1.0f);
  });
}

}  // namespace heightstack::sample
