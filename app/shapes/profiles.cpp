#include "app/shapes/profiles.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "app/shapes/regression.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr std::size_t mostPlacesNamed = 3;

template <class Value>
std::vector<double> valuesOf(const std::vector<Station>& stations, Value Station::* member) {
  std::vector<double> values(stations.size());
  std::ranges::transform(stations, values.begin(), member);
  return values;
}

void setBeds(std::vector<Station>& stations, const std::vector<double>& beds) {
  for (std::size_t i = 0; i < beds.size(); ++i) stations[i].bed = beds[i];
}

std::string describePoint(Point point) { return fmt::format("[{:.7g}, {:.7g}]", point.x + 0.0, point.y + 0.0); }

void shorten(std::vector<std::string>& notes) {
  if (notes.size() <= mostPlacesNamed) return;
  const std::size_t rest = notes.size() - mostPlacesNamed;
  notes.resize(mostPlacesNamed);
  notes.back() += "; likewise in " + counted(rest, "more place");
}

/// The nodes of a network, with the most by which each may lie above another.
class NodeGraph {
 public:
  explicit NodeGraph(int nodes) : edges_(nodes) {}

  /// `limits` has the most by which each station may lie above the one before it, and unless `isOneWay`, below it.
  void add(const std::vector<Station>& stations, const std::vector<double>& limits, bool isOneWay) {
    int last = -1;
    double sum = 0;
    for (std::size_t i = 0; i < stations.size(); ++i) {
      sum += limits[i];
      if (stations[i].node < 0) continue;
      if (last >= 0) edges_[last].emplace_back(stations[i].node, sum);
      if (last >= 0 && !isOneWay) edges_[stations[i].node].emplace_back(last, sum);
      last = stations[i].node;
      sum = 0;
    }
  }

  /// Returns the highest heights that keep to the limits and are no higher than the given ones, of which NaN is none.
  /// With a `sign` of -1, it returns the lowest that are no lower.
  std::vector<double> envelopeOf(std::vector<double> heights, double sign) const {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (std::size_t node = 0; node < heights.size(); ++node) {
      heights[node] = std::isnan(heights[node]) ? endless : sign * heights[node];
      if (heights[node] < endless) queue.emplace(heights[node], node);
    }
    while (!queue.empty()) {
      const auto [height, node] = queue.top();
      queue.pop();
      if (height > heights[node]) continue;
      for (const auto& [other, limit] : edges_[node]) {
        if (height + limit < heights[other]) queue.emplace(heights[other] = height + limit, other);
      }
    }
    for (double& height : heights) height *= sign;
    return heights;
  }

 private:
  std::vector<std::vector<std::pair<int, double>>> edges_;
};

class RoadProfile {
 public:
  RoadProfile(std::vector<Station>& stations, const Shape& shape)
      : stations_(&stations),
        width_(shape.width),
        grade_(shape.maxGrade / 100),
        targets_(valuesOf(stations, &Station::ground)) {
    hasTargets_ = fillGaps(stations, targets_) || fillGaps(stations, targets_ = valuesOf(stations, &Station::pin));
    if (!hasTargets_) return;
    const std::vector<double> exact = targets_;
    targets_ = smoothed(stations, targets_, width_);
    for (std::size_t i = 0; i < exact.size(); ++i) targets_[i] = stations[i].joinsGround ? exact[i] : targets_[i];
  }

  bool hasTargets() const { return hasTargets_; }

  std::vector<double> steepestRises() const {
    std::vector<double> rises(stations_->size());
    for (std::size_t i = 1; i < rises.size(); ++i) rises[i] = grade_ * runTo(i);
    return rises;
  }

  /// A road stays just under its grade, and is nearly level at a junction, where another must be level across it.
  std::vector<double> usualRises() const {
    const std::vector<Station>& stations = *stations_;
    std::vector<double> gaps(stations.size(), endless);
    for (std::size_t i = 0; i < gaps.size(); ++i)
      gaps[i] = stations[i].isJunction ? 0 : gaps[i > 0 ? i - 1 : 0] + runTo(i);
    for (std::size_t i = gaps.size(); i-- > 1;) gaps[i - 1] = std::min(gaps[i - 1], gaps[i] + runTo(i));
    std::vector<double> rises = steepestRises();
    for (std::size_t i = 1; i < rises.size(); ++i) rises[i] *= gaps[i - 1] + gaps[i] < 3 * width_ ? 0.2 : 0.98;
    return rises;
  }

  /// Sets the bed, through the heights of those nodes that have one. Returns notes on where that is too steep.
  std::vector<std::string> fit(const std::vector<double>& nodes) {
    std::vector<Station>& stations = *stations_;
    std::vector<double> targets = targets_;
    std::vector<double> weights(stations.size());
    std::vector<double> limits = usualRises();
    std::vector<double> fixed(stations.size(), unknownHeight);
    std::vector<std::string> notes;
    for (std::size_t i = 0, last = SIZE_MAX; i < stations.size(); ++i) {
      weights[i] = weightOf(i);
      if (stations[i].node < 0 || std::isnan(nodes[stations[i].node])) continue;
      targets[i] = fixed[i] = nodes[stations[i].node];
      weights[i] = 1e8;
      if (last < i) makeReachable(last, i, std::abs(fixed[i] - fixed[last]), limits, notes);
      last = i;
    }
    std::vector<double> beds = limitedFit(targets, weights, limits);
    holdTo(fixed, limits, beds);
    setBeds(stations, smoothed(stations, beds, width_, true));
    return notes;
  }

 private:
  double runTo(std::size_t i) const { return i > 0 ? (*stations_)[i].distance - (*stations_)[i - 1].distance : 0; }

  /// A road should end on the ground, and must meet one beneath it if its grade allows.
  double weightOf(std::size_t i) const {
    const Station& station = (*stations_)[i];
    const bool isEnd = i == 0 || i + 1 == stations_->size();
    if (std::isnan(station.ground)) return 1e-2;
    if (station.joinsGround) return 1e6;
    return isEnd ? 30 : std::max((runTo(i) + runTo(i + 1)) / 2 / width_, 1e-2);
  }

  void makeReachable(std::size_t first, std::size_t last, double rise, std::vector<double>& limits,
                     std::vector<std::string>& notes) {
    std::vector<Station>& stations = *stations_;
    const double usual = std::accumulate(&limits[first] + 1, &limits[last] + 1, 0.0);
    const double run = stations[last].distance - stations[first].distance;
    const bool isTooSteep = rise > grade_ * run * (1 + 1e-9) + 1e-9;
    for (std::size_t i = first + 1; i <= last; ++i) {
      stations[i].isTooSteep = isTooSteep;
      if (rise <= usual) continue;
      limits[i] = rise >= grade_ * run
                      ? rise / run * runTo(i)
                      : std::lerp(limits[i], grade_ * runTo(i), (rise - usual) / (grade_ * run - usual));
    }
    if (!isTooSteep) return;
    notes.push_back(fmt::format("it cannot keep to {:g}% from {} to {}, where its pinned heights need {:.1f}%",
                                100 * grade_, describePoint(stations[first].at), describePoint(stations[last].at),
                                100 * rise / run));
  }

  /// Heavy weights bring the bed near its fixed heights, and this puts it exactly there.
  static void holdTo(const std::vector<double>& fixed, const std::vector<double>& limits, std::vector<double>& beds) {
    const auto hold = [&](std::size_t i, std::size_t neighbour, double limit) {
      beds[i] = std::isnan(fixed[i]) ? std::clamp(beds[i], beds[neighbour] - limit, beds[neighbour] + limit) : fixed[i];
    };
    hold(0, 0, 0);
    for (std::size_t i = 1; i < beds.size(); ++i) hold(i, i - 1, limits[i]);
    for (std::size_t i = beds.size(); i-- > 1;) hold(i - 1, i, limits[i]);
  }

  std::vector<Station>* stations_;
  double width_;
  double grade_;
  std::vector<double> targets_;
  bool hasTargets_;
};

std::vector<double> pinsOfNodes(const Network& network) {
  std::vector<double> pins(network.nodes, unknownHeight);
  for (const Course& course : network.courses) {
    for (const Station& station : course.stations) {
      if (!std::isnan(station.pin)) pins[station.node] = station.pin;
    }
  }
  return pins;
}

/// Returns a height for each node, near the mean of the beds that meet there, that all roads can reach.
std::vector<double> agreedHeights(const Network& network, std::span<const std::optional<RoadProfile>> roads,
                                  const std::vector<double>& pins) {
  NodeGraph usual(network.nodes);
  NodeGraph steepest(network.nodes);
  std::vector<double> means(network.nodes);
  std::vector<int> counts(network.nodes);
  for (std::size_t i = 0; i < roads.size(); ++i) {
    const std::optional<RoadProfile>& road = roads[i];
    if (!road) continue;
    usual.add(network.courses[i].stations, road->usualRises(), false);
    steepest.add(network.courses[i].stations, road->steepestRises(), false);
    for (const Station& station : network.courses[i].stations) {
      if (station.node >= 0) means[station.node] += (station.bed - means[station.node]) / ++counts[station.node];
    }
  }
  for (std::size_t node = 0; node < means.size(); ++node) means[node] = counts[node] > 0 ? means[node] : unknownHeight;
  const std::vector<double> lowered = usual.envelopeOf(means, 1);
  const std::vector<double> raised = usual.envelopeOf(means, -1);
  const std::vector<double> highest = steepest.envelopeOf(pins, 1);
  const std::vector<double> lowest = steepest.envelopeOf(pins, -1);
  for (std::size_t node = 0; node < means.size(); ++node) {
    const double free = (lowered[node] + raised[node]) / 2;
    means[node] = std::min(std::max(free, lowest[node]), highest[node]);
    // Between pins that are too far apart in height, a node is left to the road's own fit.
    if (lowest[node] > highest[node]) means[node] = free;
    if (!std::isnan(pins[node])) means[node] = pins[node];
  }
  return means;
}

/// Moves the bed to its pins, and by less and less between them and the ends.
void bendToPins(const std::vector<Station>& stations, std::vector<double>& beds, double mostRise) {
  std::vector<double> offsets(beds.size());
  for (std::size_t i = 0; i < beds.size(); ++i)
    offsets[i] = std::isnan(stations[i].pin) ? unknownHeight : std::min(stations[i].pin - beds[i], mostRise);
  for (double* end : {&offsets.front(), &offsets.back()}) *end = std::isnan(*end) ? 0 : *end;
  fillGaps(stations, offsets);
  std::ranges::transform(beds, offsets, beds.begin(), std::plus());
}

void makeFalling(std::vector<double>& beds) {
  std::inclusive_scan(beds.begin(), beds.end(), beds.begin(), [](double a, double b) { return std::min(a, b); });
}

std::vector<std::string> notesOnRivers(const Network& network, const Shape& shape) {
  std::vector<std::string> pinned;
  std::vector<std::string> uphill;
  for (const Course& course : network.courses) {
    const std::vector<Station>& stations = course.stations;
    if (stations.back().ground > stations.front().ground + 2 * shape.depth) {
      uphill.push_back(
          fmt::format("it starts at {}, {:.1f} m below the ground where it ends, and cannot rise; a river's "
                      "first point is its source",
                      describePoint(stations.front().at), stations.back().ground - stations.front().ground));
    }
    for (const Station& station : stations) {
      if (!(station.pin > station.bed + 0.01)) continue;
      pinned.push_back(fmt::format("its bed cannot be as high as its pin at {}, and lies at {:.2f} m",
                                   describePoint(station.at), station.bed));
    }
  }
  shorten(pinned);
  shorten(uphill);
  pinned.insert(pinned.end(), uphill.begin(), uphill.end());
  return pinned;
}

}  // namespace

std::vector<std::string> gradeRoads(Network& network, const Shape& shape) {
  const std::vector<double> pins = pinsOfNodes(network);
  std::vector<std::optional<RoadProfile>> roads(network.courses.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t i) {
    if (RoadProfile road(network.courses[i].stations, shape); road.hasTargets())
      roads[i].emplace(std::move(road)).fit(pins);
  });
  const std::vector<double> heights = agreedHeights(network, roads, pins);
  std::vector<std::vector<std::string>> notesOf(roads.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t i) {
    if (std::optional<RoadProfile>& road = roads[i]) notesOf[i] = road->fit(heights);
  });
  std::vector<std::string> notes;
  for (const std::vector<std::string>& own : notesOf) notes.insert(notes.end(), own.begin(), own.end());
  shorten(notes);
  return notes;
}

std::vector<std::string> gradeRivers(Network& network, const Shape& shape, std::vector<std::vector<double>> lowest) {
  NodeGraph downstream(network.nodes);
  std::vector<double> nodes(network.nodes, unknownHeight);
  for (std::size_t i = 0; i < lowest.size(); ++i) {
    const std::vector<Station>& stations = network.courses[i].stations;
    std::vector<double>& beds = lowest[i];
    if (!fillGaps(stations, beds)) {
      beds.clear();
      continue;
    }
    for (double& bed : beds) bed -= shape.depth;
    makeFalling(beds);
    bendToPins(stations, beds, 0);
    makeFalling(beds);
    downstream.add(stations, std::vector<double>(beds.size()), true);
    for (std::size_t n = 0; n < beds.size(); ++n) {
      if (stations[n].node >= 0) nodes[stations[n].node] = std::fmin(nodes[stations[n].node], beds[n]);
    }
  }
  nodes = downstream.envelopeOf(nodes, 1);
  tbb::parallel_for(std::size_t{0}, lowest.size(), [&](std::size_t i) {
    std::vector<Station>& stations = network.courses[i].stations;
    std::vector<double>& beds = lowest[i];
    for (std::size_t n = 0; n < beds.size(); ++n) beds[n] = stations[n].node >= 0 ? nodes[stations[n].node] : beds[n];
    makeFalling(beds);
    // Smoothing may only deepen the bed.
    std::ranges::transform(beds, smoothed(stations, beds, shape.width, true), beds.begin(),
                           [](double a, double b) { return std::min(a, b); });
    setBeds(stations, beds);
  });
  return notesOnRivers(network, shape);
}

void gradeRidges(Network& network, const Shape& shape) {
  for (Course& course : network.courses) {
    std::vector<double> beds = valuesOf(course.stations, &Station::ground);
    if (!fillGaps(course.stations, beds)) continue;
    beds = smoothed(course.stations, beds, shape.width);
    for (double& bed : beds) bed += shape.height.value_or(usualRidgeHeight);
    bendToPins(course.stations, beds, endless);
    setBeds(course.stations, beds);
  }
}

}  // namespace heightstack
