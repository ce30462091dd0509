// How a terrain is looked at, as plain values.
#pragma once

namespace heightstack {

/// Where something is, seen from the terrain.
struct Direction {
  double azimuth = 0;    ///< Degrees clockwise from north.
  double elevation = 0;  ///< Degrees above the horizon.

  bool operator==(const Direction&) const = default;
};

struct ViewSettings {
  Direction camera{155, 30};
  Direction sun{255, 34};
  double exaggeration = 1;

  bool operator==(const ViewSettings&) const = default;
};

}  // namespace heightstack
