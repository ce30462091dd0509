// What a brush does to paint.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "app/paint/paint_kernels.hpp"
#include "app/paint/paint_sampling.hpp"

namespace heightstack {

/// `cover` paints weights towards 1, and the others serve metres. `smooth` and `erase` serve both.
enum class BrushKind : std::uint8_t { raise, smooth, flatten, ramp, noise, erase, cover };

struct Brush {
  BrushKind kind = BrushKind::raise;
  double size = 200;      ///< The diameter, in ground metres.
  double strength = 0.5;  ///< The strength, from 0 to 1.
  double softness = 0.8;  ///< The share of the radius over which it fades out.
  bool inverts = false;   ///< Whether it lowers, or turns the noise upside down.

  bool operator==(const Brush&) const = default;
};

/// Returns paint on the lattice of a grid, with every value blank.
std::shared_ptr<const PaintImage> blankPaint(const Grid& grid, const std::optional<Georeference>& place, float blank);

/// One drag of a brush. Dabs lie at even distances along its path, so the result does not depend on how often the path
/// is reported. Points are in ground metres.
class Stroke {
 public:
  /// Returns the heights beneath the paint in some cells of the grid, row by row.
  using Ground = std::function<std::vector<float>(Rect)>;

  /// With no `beneath`, the paint lies on level ground, as weights do.
  Stroke(std::shared_ptr<const PaintImage> image, const Grid& grid, const std::optional<Georeference>& place,
         const Brush& brush, Ground beneath = {});

  /// Starts the path, or extends it in a straight line. A ramp runs from its first point to its last.
  void moveTo(Point point);
  /// A brush that rests goes on dabbing, at a steady rate.
  void rest(double seconds);
  /// Returns the paint so far. It is the same pointer until a dab has changed something.
  std::shared_ptr<const PaintImage> image();

 private:
  void refineLattice();
  /// Returns a dab from one point to another, with its place and shape, and the cells that it reaches.
  std::pair<Dab, Rect> dabBetween(Point from, Point to) const;
  void dabAt(Point point);
  void drawRamp(Point to);
  /// `currentOf` returns the dab's `current` for one tile, given the paint there and room for a tile of values.
  void apply(const Dab& dab, Rect cells, const std::function<MapView(MapView paint, const MapTarget& room)>& currentOf);
  void applyToHeights(const Dab& dab, Rect cells);
  void fetchGround(Rect cells);
  /// Writes the ground with the paint on it, for at most a tile of cells. The ground must have been fetched.
  void readHeights(const MapTarget& target) const;
  float heightAt(Point point);
  Map bumpsIn(Rect cells);

  std::shared_ptr<const PaintImage> image_;
  Grid grid_;
  Georeference gridLattice_;
  Brush brush_;
  Ground beneath_;
  PaintPlace place_;
  PaintTiles tiles_;
  PaintTiles untouched_;  ///< The paint before the stroke, from which a ramp is drawn afresh.
  PaintTiles groundOnGrid_{voidHeight};
  PaintTiles ground_{voidHeight};  ///< The ground on the paint's lattice, where it has been fetched.
  Mapping toPaint_;
  Mapping toGrid_;
  MapPool pool_{cpuBackend()};

  std::optional<Point> first_;
  Point last_;
  float firstHeight_ = 0;
  double untilDab_ = 0;  ///< The metres of path before the next dab.
  double rested_ = 0;
};

}  // namespace heightstack
