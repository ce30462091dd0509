#include "app/render/section_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/render/overlay_panel.hpp"

namespace heightstack {
namespace {

/// Maps distances along the cut, and heights, to pixels.
struct PlotFrame {
  glm::dvec2 low;
  glm::dvec2 high;
  Range distances;
  Range heights;

  double xOf(double metres) const {
    return glm::mix(low.x, high.x, (metres - distances.low) / (distances.high - distances.low));
  }
  double yOf(double metres) const {
    return glm::mix(high.y, low.y, std::max((metres - heights.low) / (heights.high - heights.low), 0.0));
  }
};

Range heightsToPlot(const Transect& profile) {
  HeightRange found;
  for (const std::vector<float>& heights : profile) {
    for (const float height : heights) found = found.joinedWith({height, height});
  }
  if (found.empty()) return {0, 1};
  const double span = found.high > found.low ? found.high - found.low : std::max(1.0f, std::abs(found.low) / 100);
  return {found.low - 0.12 * span, found.high + 0.06 * span};
}

/// Resamples a profile to one height at the centre of each column of pixels.
Transect resampledTo(const Transect& profile, int columns) {
  Transect result;
  for (const std::vector<float>& heights : profile) {
    std::vector<float>& row = result.emplace_back(columns);
    for (int x = 0; x < columns; ++x) {
      const double along = (x + 0.5) / columns * static_cast<double>(heights.size() - 1);
      const auto before = static_cast<std::size_t>(along);
      row[x] = glm::mix(heights[before], heights[before + 1], along - std::floor(along));
    }
  }
  return result;
}

void paintAxes(Canvas& canvas, const PlotFrame& frame, const std::array<std::string, 2>& titles, double em) {
  const double size = 0.8 * em;
  for (const double tick : overlayPanel::ticksIn(frame.heights, (frame.high.y - frame.low.y) / (1.3 * em))) {
    const double y = std::round(frame.yOf(tick));
    canvas.box({frame.low.x, y}, {frame.high.x, y + std::max(em / 17, 1.0)}, overlayPanel::rule);
    canvas.text(overlayPanel::number(tick) + " m", {frame.low.x - 0.5 * em, y}, size, overlayPanel::faintInk, 1);
  }
  for (const double tick : overlayPanel::ticksIn(frame.distances, (frame.high.x - frame.low.x) / (5 * em))) {
    const double x = frame.xOf(tick);
    canvas.line({x, frame.high.y}, {x, frame.high.y + 0.25 * em}, em / 16, overlayPanel::faintInk);
    if (x < frame.high.x - em)
      canvas.text(overlayPanel::length(tick), {x, frame.high.y + 0.85 * em}, size, overlayPanel::faintInk, 0.5);
  }
  canvas.text(titles[0], frame.low - glm::dvec2(0, 0.65 * em), 0.9 * em, overlayPanel::ink);
  canvas.text(titles[1], {frame.high.x, frame.low.y - 0.65 * em}, 0.9 * em, overlayPanel::ink, 1);
}

void paintStrata(Canvas& canvas, const PlotFrame& frame, Transect tops, const std::vector<LayerKey>& keys) {
  erodeToStrata(tops);
  for (std::size_t x = 0; x < tops.back().size(); ++x) {
    if (std::isnan(tops.back()[x])) continue;
    const double left = frame.low.x + static_cast<double>(x);
    // Layers are painted from the top down, each a pixel into the next, so that no background shows between them.
    for (std::size_t layer = tops.size(); layer-- > 0;) {
      const double top = frame.yOf(tops[layer][x]);
      const double bottom = layer == 0 ? frame.high.y : frame.yOf(tops[layer - 1][x]);
      if (bottom > top)
        canvas.box({left, top}, {left + 1, std::min(std::ceil(bottom), frame.high.y)}, {keys[layer].colour, 1});
    }
  }
}

/// Draws the ground after each layer. A layer's line is left out where it changed nothing, so that it does not hide the
/// line beneath.
void paintLines(Canvas& canvas, const PlotFrame& frame, const Transect& heights, const std::vector<LayerKey>& keys,
                double em) {
  for (std::size_t layer = 0; layer < heights.size(); ++layer) {
    const std::vector<float>& own = heights[layer];
    const glm::vec4 colour(glm::mix(keys[layer].colour, glm::vec3(1), 0.25f), 1);
    for (std::size_t x = 1; x < own.size(); ++x) {
      if (std::isnan(own[x - 1] + own[x]) || (layer > 0 && own[x] == heights[layer - 1][x])) continue;
      const double middle = frame.low.x + static_cast<double>(x) + 0.5;
      canvas.line({middle - 1, frame.yOf(own[x - 1])}, {middle, frame.yOf(own[x])}, em / 16, colour);
    }
  }
}

Canvas plotProfile(const Transect& lines, const Transect& strata, const std::vector<LayerKey>& keys, Range distances,
                   const std::array<std::string, 2>& titles, Rect place, double em) {
  const glm::dvec2 low(place.left, place.top);
  const glm::dvec2 high(place.right, place.bottom);
  Canvas canvas = overlayPanel::backing(low, high - low, em);
  const PlotFrame frame{glm::round(low + glm::dvec2(4.4, 1.6) * em), glm::round(high - glm::dvec2(1, 1.7) * em),
                        distances, heightsToPlot(lines)};
  paintAxes(canvas, frame, titles, em);
  const auto columns = static_cast<int>(frame.high.x - frame.low.x);
  paintStrata(canvas, frame, resampledTo(strata, columns), keys);
  paintLines(canvas, frame, resampledTo(lines, columns), keys, em);
  return canvas;
}

}  // namespace

Canvas plotSection(const LayerView& layers, const Cut& cut, Rect place, double textSize) {
  return plotProfile(layers.profile(), layers.cutStrata(), layers.keys(), cut.plotted, {"A", "B"}, place, textSize);
}

Canvas plotCourse(const Course& course, glm::vec3 colour, Rect place, double textSize) {
  const std::vector<Station>& stations = course.stations;
  const double length = stations.back().distance;
  Transect profile(2);
  for (int n = 0; n <= place.size().width; ++n) {
    const double distance = length * n / place.size().width;
    const auto to =
        std::ranges::lower_bound(stations.begin() + 1, stations.end() - 1, distance, {}, &Station::distance);
    const double share = (distance - to[-1].distance) / (to->distance - to[-1].distance);
    profile[0].push_back(static_cast<float>(std::lerp(to[-1].ground, to->ground, share)));
    profile[1].push_back(static_cast<float>(std::lerp(to[-1].bed, to->bed, share)));
  }
  double steepest = 0;
  Range change;
  for (std::size_t i = 1; i < stations.size(); ++i) {
    const Station& station = stations[i];
    steepest = std::fmax(steepest,
                         std::abs(station.bed - stations[i - 1].bed) / (station.distance - stations[i - 1].distance));
    change = {std::fmin(change.low, station.bed - station.ground),
              std::fmax(change.high, station.bed - station.ground)};
  }
  return plotProfile(profile, profile, {{"ground", {0.49, 0.45, 0.41}}, {"bed", colour}}, {0, length},
                     {fmt::format("Steepest {:.1f}%", 100 * steepest),
                      fmt::format("Cut {:.1f} m, fill {:.1f} m", 0 - change.low, change.high)},
                     place, textSize);
}

}  // namespace heightstack
