#include "app/paint/stroke.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace heightstack {
namespace {

constexpr double dabsPerDiameter = 10;
/// At full strength, a dab raises the ground by this share of the brush's size.
constexpr double risePerDab = 0.012;
/// A click makes one dab, however slow it is within the first of these.
constexpr double secondsBeforeRepeating = 0.3;
constexpr double secondsPerDab = 1.0 / 15;

/// Calls `use` with rectangles of the blank tiles that hold some of the cells. Equal runs in neighbouring rows are one.
void forEachBlankRun(const PaintTiles& tiles, Rect cells, const std::function<void(Rect)>& use) {
  const Rect under = PaintTiles::tilesUnder(cells);
  std::vector<Rect> runs;
  for (int row = under.top; row < under.bottom; ++row) {
    for (int left = under.left; left < under.right; ++left) {
      int right = left;
      while (right < under.right && !tiles.at({right, row})) ++right;
      const auto above = std::ranges::find_if(runs, [&](Rect run) { return run == Rect{left, run.top, right, row}; });
      if (above != runs.end()) {
        ++above->bottom;
      } else if (right > left) {
        runs.push_back({left, row, right, row + 1});
      }
      left = right;
    }
  }
  for (const Rect run : runs) use(run);
}

Rect cellsOfTiles(Rect tiles) {
  return PaintTiles::cellsOf({tiles.left, tiles.top})
      .joinedWith(PaintTiles::cellsOf({tiles.right - 1, tiles.bottom - 1}));
}

Linear scaled(Point perCell, double atAnchor, double factor) {
  return {static_cast<float>(perCell.x * factor), static_cast<float>(perCell.y * factor),
          static_cast<float>(atAnchor * factor)};
}

}  // namespace

std::shared_ptr<const PaintImage> blankPaint(const Grid& grid, const std::optional<Georeference>& place, float blank) {
  return std::make_shared<const PaintImage>(PaintPlace{latticeOf(grid, groundFor(!place, grid, place)), !place},
                                            PaintTiles(blank));
}

Stroke::Stroke(std::shared_ptr<const PaintImage> image, const Grid& grid, const std::optional<Georeference>& place,
               const Brush& brush, Ground beneath)
    : image_(std::move(image)),
      grid_(grid),
      gridLattice_(latticeOf(grid, groundFor(image_->place().isInGroundMetres, grid, place))),
      brush_(brush),
      beneath_(std::move(beneath)),
      place_(image_->place()),
      tiles_(image_->tiles()) {
  refineLattice();
  untouched_ = tiles_;
  toPaint_ = sampleMapping(gridLattice_, place_.lattice, tiles_.bounds().size());
  toGrid_ = sampleMapping(place_.lattice, gridLattice_, grid_.size);
}

/// Paint on a finer grid needs a finer lattice. Halving its cells keeps every sample that it had.
void Stroke::refineLattice() {
  const Point middle{grid_.size.width / 2.0, grid_.size.height / 2.0};
  std::array points{middle, middle + Point{1, 0}, middle + Point{0, 1}};
  sampleMapping(gridLattice_, place_.lattice, tiles_.bounds().size())(points);
  const double span = std::min((points[1] - points[0]).length(), (points[2] - points[0]).length());
  const Rect cells = tiles_.bounds();
  // The lattice grows no larger than some grids, in case this one is a small part of the paint.
  const double most = 16.0 * static_cast<double>(std::max<std::size_t>(grid_.size.cells(), 4 << 20));
  double factor = 1;
  while (factor < 64 && span * factor * shrinkingFrom < 1 &&
         4 * factor * factor * static_cast<double>(cells.size().cells()) < most)
    factor *= 2;
  if (factor == 1) return;

  const Georeference coarse = place_.lattice;
  Affine& fine = place_.lattice.transform;
  fine = fine.from({0.5 - 0.5 / factor, 0.5 - 0.5 / factor});
  for (const int term : {1, 2, 4, 5}) fine.terms[term] /= factor;

  const Mapping fromFine = sampleMapping(place_.lattice, coarse, cells.size());
  PaintTiles refined(tiles_.blank());
  refined.replace(PaintTiles::tilesUnder(
                      mappedCells(sampleMapping(coarse, place_.lattice, {}), cells.empty() ? cells : cells.grown(2))),
                  [&](Cell tile) {
                    return refined.madeBy(tile,
                                          [&](const MapTarget& target) { resampleTile(tiles_, fromFine, target); });
                  });
  tiles_ = std::move(refined);
}

std::shared_ptr<const PaintImage> Stroke::image() {
  const bool isRefined = place_ != image_->place();
  if (!tiles_.changesFrom(isRefined ? untouched_ : image_->tiles()).empty())
    image_ = std::make_shared<const PaintImage>(place_, tiles_);
  return image_;
}

void Stroke::moveTo(Point point) {
  if (!first_) {
    first_ = last_ = point;
    if (brush_.kind == BrushKind::flatten || brush_.kind == BrushKind::ramp) firstHeight_ = heightAt(point);
  }
  const Point from = std::exchange(last_, point);
  if (brush_.kind == BrushKind::ramp) return drawRamp(point);
  const double length = (point - from).length();
  if (length > 0) rested_ = 0;
  const double spacing = std::max(brush_.size / dabsPerDiameter, std::min(grid_.cellWidth, grid_.cellHeight) / 2);
  while (untilDab_ <= length) {
    dabAt(length > 0 ? from + (point - from) * (untilDab_ / length) : point);
    untilDab_ += spacing;
  }
  untilDab_ -= length;
}

void Stroke::rest(double seconds) {
  if (!first_ || brush_.kind == BrushKind::ramp) return;
  rested_ += seconds;
  while (rested_ >= secondsBeforeRepeating) {
    dabAt(last_);
    rested_ -= secondsPerDab;
  }
}

std::pair<Dab, Rect> Stroke::dabBetween(Point from, Point to) const {
  // A brush narrower than a cell would miss the samples.
  const double radius = std::max(brush_.size / 2, 0.75 * std::max(grid_.cellWidth, grid_.cellHeight));
  const Rect onGrid = grid_.cellsAround(Box{from, from}.joinedWith({to, to}).grown(radius));
  const Rect cells = mappedCells(toPaint_, onGrid);
  if (cells.empty()) return {};
  const Cell anchor{(cells.left + cells.right) / 2, (cells.top + cells.bottom) / 2};
  const Point middle{1.0 * anchor.column, 1.0 * anchor.row};
  std::array points{middle, middle + Point{1, 0}, middle + Point{0, 1}};
  toGrid_(points);
  const Point origin = grid_.groundAt(points[0]);
  const Point perColumn = grid_.groundAt(points[1]) - origin;
  const Point perRow = grid_.groundAt(points[2]) - origin;
  const auto axis = [&](Point way, Point start, double factor) {
    return scaled({perColumn.dot(way), perRow.dot(way)}, (origin - start).dot(way), factor);
  };
  const double length = (to - from).length();
  const Point along = length > 0 ? (to - from) * (1 / length) : Point{1, 0};
  return {{.anchor = anchor,
           .along = axis(along, from, 1 / radius),
           .across = axis({-along.y, along.x}, from, 1 / radius),
           .length = static_cast<float>(length / radius),
           .perSoftness = static_cast<float>(1 / std::max(brush_.softness, 1e-3)),
           .strength = static_cast<float>(brush_.strength),
           .noiseX = axis({0.8, 0.6}, {}, 1.5 / radius),
           .noiseY = axis({-0.6, 0.8}, {}, 1.5 / radius)},
          cells};
}

void Stroke::dabAt(Point point) {
  auto [dab, cells] = dabBetween(point, point);
  if (cells.empty()) return;
  const auto rise = static_cast<float>((brush_.inverts ? -1 : 1) * risePerDab * brush_.size);
  switch (brush_.kind) {
    case BrushKind::raise:
    case BrushKind::noise:
      (brush_.kind == BrushKind::raise ? dab.aim : dab.noise) = rise;
      return apply(dab, cells, [](MapView /*paint*/, const MapTarget& /*room*/) { return MapView{}; });
    case BrushKind::erase:
    case BrushKind::cover:
      dab.aim = brush_.kind == BrushKind::cover ? 1 : 0;
      dab.snap = 2e-3f;
      return apply(dab, cells, [](MapView paint, const MapTarget& /*room*/) { return paint; });
    case BrushKind::smooth: {
      const Map bumps = bumpsIn(cells);
      return apply(dab, cells, [&](MapView /*paint*/, const MapTarget& /*room*/) { return bumps.view(); });
    }
    case BrushKind::flatten:
    case BrushKind::ramp: break;
  }
  dab.aim = firstHeight_;
  applyToHeights(dab, cells);
}

void Stroke::drawRamp(Point to) {
  tiles_ = untouched_;
  auto [dab, cells] = dabBetween(first_.value_or(to), to);
  if (cells.empty() || dab.length == 0) return;
  dab.strength = 1;
  dab.aim = firstHeight_;
  dab.rise = (heightAt(to) - firstHeight_) / dab.length;
  applyToHeights(dab, cells);
}

void Stroke::apply(const Dab& dab, Rect cells, const std::function<MapView(MapView, const MapTarget&)>& currentOf) {
  const auto reaches = [&](Rect tile) {
    const auto at = [&](const Linear& axis, double column, double row) {
      return axis.perColumn * (column - dab.anchor.column) + axis.perRow * (row - dab.anchor.row) + axis.atAnchor;
    };
    const auto inRadii = [&](double column, double row) {
      return Point{at(dab.along, column, row), at(dab.across, column, row)};
    };
    const Point middle = inRadii((tile.left + tile.right) / 2.0, (tile.top + tile.bottom) / 2.0);
    return distanceToSegment({}, {dab.length, 0}, middle) <
           1 + std::max((inRadii(tile.left, tile.top) - middle).length(),
                        (inRadii(tile.right, tile.top) - middle).length());
  };
  tiles_.replace(PaintTiles::tilesUnder(cells), [&](Cell tile) {
    PaintTiles::TilePointer old = tiles_.at(tile);
    const Rect part = PaintTiles::cellsOf(tile).within(cells);
    if (!reaches(part)) return old;
    const PaintTiles::TilePointer made = tiles_.madeBy(tile, [&](const MapTarget& target) {
      PaintTiles::Tile room;
      tiles_.read(target);
      Dab own = dab;
      own.paint = {target.field.readOnly(), target.cells};
      own.target = {target.field, part};
      own.current = currentOf(own.paint, {Field<float>::over(target.cells, room.data()), part});
      runOnHost(own);
    });
    return old && made && *old == *made ? old : made;
  });
}

void Stroke::applyToHeights(const Dab& dab, Rect cells) {
  fetchGround(cells);
  apply(dab, cells, [&](MapView /*paint*/, const MapTarget& room) {
    readHeights(room);
    return MapView{room.field.readOnly(), room.cells};
  });
}

void Stroke::fetchGround(Rect cells) {
  if (!beneath_) return;
  forEachBlankRun(ground_, cells, [&](Rect run) {
    const Rect needed = mappedCells(toGrid_, cellsOfTiles(run)).grown(2).within(Rect::of(grid_.size));
    forEachBlankRun(groundOnGrid_, needed, [&](Rect tiles) {
      const Rect fetched = cellsOfTiles(tiles).within(Rect::of(grid_.size));
      const std::vector<float> heights = beneath_(fetched);
      groundOnGrid_.replace(tiles, [&](Cell tile) {
        return groundOnGrid_.madeBy(tile, [&](const MapTarget& target) {
          const Rect part = target.cells.within(fetched);
          if (part != target.cells) groundOnGrid_.read(target);
          for (int row = part.top; row < part.bottom; ++row) {
            std::copy_n(Field<const float>::over(fetched, heights.data()).at(part.left, row), part.size().width,
                        target.field.at(part.left, row));
          }
        });
      });
    });
    ground_.replace(run, [&](Cell tile) {
      if (place_.lattice == gridLattice_) return groundOnGrid_.at(tile);
      return ground_.madeBy(tile, [&](const MapTarget& target) { resampleTile(groundOnGrid_, toGrid_, target); });
    });
  });
}

void Stroke::readHeights(const MapTarget& target) const {
  const Rect cells = target.cells;
  tiles_.read(target);
  if (!beneath_) return;
  PaintTiles::Tile room;
  const auto ground = Field<float>::over(cells, room.data());
  ground_.read({ground, cells});
  for (int row = cells.top; row < cells.bottom; ++row) {
    const std::span heights(target.field.at(cells.left, row), cells.size().width);
    std::ranges::transform(heights, std::span(ground.at(cells.left, row), heights.size()), heights.begin(),
                           std::plus());
  }
}

float Stroke::heightAt(Point point) {
  std::array at{
      grid_.cellAt({std::clamp(point.x, 0.0, grid_.eastWest()), std::clamp(point.y, 0.0, grid_.northSouth())})};
  toPaint_(at);
  if (!std::isfinite(at[0].x + at[0].y)) return voidHeight;
  const Rect cell =
      Rect{0, 0, 1, 1}.moved(static_cast<int>(std::lround(at[0].x)), static_cast<int>(std::lround(at[0].y)));
  float height = 0;
  fetchGround(cell);
  readHeights({Field<float>::over(cell, &height), cell});
  return height;
}

/// Returns how far the heights stand above their blurred selves.
Map Stroke::bumpsIn(Rect cells) {
  const Convexity convexity{std::max(cells.size().width, cells.size().height) / 40.0 + 1};
  const Rect around = cells.grown(convexity.halo({{maxSide, maxSide}}).width);
  // Operators count cells from zero.
  const Grid window{around.size()};
  const auto onLattice = [&](const Map& map) {
    const Field<float> field = map.field;
    return Map{{field.data, field.pitch, field.left + around.left, field.top + around.top},
               map.cells.moved(around.left, around.top),
               map.memory};
  };
  fetchGround(around);
  const Map heights = pool_.take(Rect::of(window.size));
  const Rect tiles = PaintTiles::tilesUnder(around);
  tbb::parallel_for(0, static_cast<int>(tiles.size().cells()), [&](int index) {
    const auto [down, across] = std::div(index, tiles.size().width);
    readHeights(
        {onLattice(heights).field, PaintTiles::cellsOf({tiles.left + across, tiles.top + down}).within(around)});
  });
  const Map bumps = pool_.take(cells.countedIn(around));
  runOperator(convexity, {.grid = window, .ground = heights.view(), .target = bumps.target()}, pool_);
  return onLattice(bumps);
}

}  // namespace heightstack
