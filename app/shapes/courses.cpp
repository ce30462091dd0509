#include "app/shapes/courses.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>

#include "app/support/disjoint_sets.hpp"

namespace heightstack {
namespace {

Station between(const Station& from, const Station& to, double share) {
  return {from.at + (to.at - from.at) * share, std::lerp(from.distance, to.distance, share)};
}

std::vector<Station> subdivided(const std::vector<Station>& stations, double step, const Box& ground) {
  std::vector<Station> finer{stations.front()};
  finer.reserve(stations.size() + static_cast<std::size_t>(std::min(stations.back().distance / step, 1e4)));
  for (std::size_t i = 1; i < stations.size(); ++i) {
    const Station& from = stations[i - 1];
    const Station& to = stations[i];
    const auto shares = to.distance - from.distance > step ? sharesWithin(ground, from.at, to.at) : std::nullopt;
    const auto [first, last] = shares.value_or(std::array{0.0, 0.0});
    const int count = static_cast<int>(std::ceil((last - first) * (to.distance - from.distance) / step));
    for (int n = 0; count > 0 && n <= count; ++n) {
      const Station added = between(from, to, std::lerp(first, last, 1.0 * n / count));
      if (std::min(added.distance - finer.back().distance, to.distance - added.distance) > step / 100)
        finer.push_back(added);
    }
    finer.push_back(to);
  }
  return finer;
}

/// Finds the places where courses meet, and gives each of them a station there.
class MeetingFinder {
 public:
  MeetingFinder(Network& network, double width, double binSide)
      : network_(network), width_(width), binSide_(binSide), marks_(network.courses.size()) {}

  void run(std::span<const Course* const> beneath) {
    Box bounds;
    for (std::size_t i = 0; i < network_.courses.size(); ++i) {
      addPieces(network_.courses[i], static_cast<int>(i), network_.ground);
      bounds = bounds.joinedWith(network_.courses[i].bounds.grown(width_).intersection(network_.ground));
    }
    for (const Course* course : beneath) {
      if (course->bounds.meets(bounds)) addPieces(*course, -1, bounds);
    }
    tbb::parallel_sort(binned_.begin(), binned_.end());
    for (auto first = binned_.begin(); first != binned_.end();) {
      const auto end =
          std::find_if(first, binned_.end(), [&](const auto& entry) { return entry.first != first->first; });
      for (; first != end; ++first) {
        for (auto other = first + 1; other != end; ++other)
          meet(pieces_[first->second], pieces_[other->second], first->first);
      }
    }
    nodes_ = DisjointSets(meetings_.size());
    for (std::size_t i = 0; i < marks_.size(); ++i) addStations(network_.courses[i], marks_[i]);
    nameNodes();
  }

 private:
  /// One straight piece of a course. A road beneath has the course -1.
  struct Piece {
    const Station* from;
    int course;
    bool isFirst, isLast;

    Point way() const { return from[1].at - from->at; }
    double distanceAt(double share) const { return std::lerp(from->distance, from[1].distance, share); }
  };
  struct Meeting {
    bool isSharp;
    bool isWithRoadBeneath;
  };
  /// The distance along a course, and the meeting there.
  using Mark = std::pair<double, int>;

  Cell binOf(Point point) const {
    const Point from = (point - network_.ground.low) * (1 / binSide_);
    return {static_cast<int>(std::clamp(from.x, 0.0, 1e9)), static_cast<int>(std::clamp(from.y, 0.0, 1e9))};
  }
  static std::uint64_t keyOf(Cell bin) {
    return static_cast<std::uint64_t>(bin.row) << 32 | static_cast<unsigned>(bin.column);
  }

  void addPieces(const Course& course, int index, const Box& ground) {
    const std::vector<Station>& stations = course.stations;
    for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
      const Box own = Box{stations[i].at, stations[i].at}.joinedWith({stations[i + 1].at, stations[i + 1].at});
      // Only pieces off the ground can be long.
      if (!own.meets(ground) || (own.high - own.low).length() > 2 * std::max(binSide_, index < 0 ? 1e3 : 0)) continue;
      const Cell low = binOf(own.grown(width_ / 2).low);
      const Cell high = binOf(own.grown(width_ / 2).high);
      for (int row = low.row; row <= high.row; ++row) {
        for (int column = low.column; column <= high.column; ++column)
          binned_.emplace_back(keyOf({column, row}), pieces_.size());
      }
      pieces_.push_back({&stations[i], index, i == 0, i + 2 == stations.size()});
    }
  }

  /// Two pieces may share several bins, so a meeting counts only in the one that it lies in.
  void meet(const Piece& a, const Piece& b, std::uint64_t bin) {
    if (a.course < 0 && b.course < 0) return;
    const auto add = [&](const Piece& one, double share, const Piece& other, double otherShare) {
      const bool isSamePlace =
          one.course == other.course && std::abs(one.distanceAt(share) - other.distanceAt(otherShare)) < 2 * width_;
      if (isSamePlace || keyOf(binOf(one.from->at + one.way() * share)) != bin) return;
      const int meeting = static_cast<int>(meetings_.size());
      meetings_.push_back(
          {std::abs(a.way().cross(b.way())) > 0.3 * a.way().length() * b.way().length(), a.course < 0 || b.course < 0});
      if (one.course >= 0) marks_[one.course].emplace_back(one.distanceAt(share), meeting);
      if (other.course >= 0) marks_[other.course].emplace_back(other.distanceAt(otherShare), meeting);
    };
    const Point gap = b.from->at - a.from->at;
    if (const double turn = a.way().cross(b.way()); turn != 0) {
      const auto [low, high] = std::minmax({gap.cross(b.way()) / turn, gap.cross(a.way()) / turn});
      if (low >= -1e-9 && high <= 1 + 1e-9) add(a, gap.cross(b.way()) / turn, b, gap.cross(a.way()) / turn);
    }
    const auto addEnd = [&](const Piece& one, int end, const Piece& other) {
      const Point point = one.from[end].at;
      if (distanceToSegment(other.from->at, other.from[1].at, point) <= width_ / 2)
        add(one, end, other, nearestShare(other.from->at, other.from[1].at, point));
    };
    for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      if (one->isFirst) addEnd(*one, 0, *other);
      if (one->isLast) addEnd(*one, 1, *other);
    }
  }

  void addStations(Course& course, std::vector<Mark>& marks) {
    if (marks.empty()) return;
    std::ranges::sort(marks);
    const double nearby = width_ / 20;
    std::vector<Station> all{course.stations.front()};
    auto next = course.stations.begin() + 1;
    for (const auto& [distance, meeting] : marks) {
      while (next != course.stations.end() && next->distance <= distance + nearby) all.push_back(*next++);
      if (const Station last = all.back(); next != course.stations.end() && distance > last.distance + nearby)
        all.push_back(between(last, *next, (distance - last.distance) / (next->distance - last.distance)));
      if (all.back().node >= 0) nodes_.join(meeting, all.back().node);
      all.back().node = meeting;
    }
    all.insert(all.end(), next, course.stations.end());
    course.stations = std::move(all);
  }

  void nameNodes() {
    std::vector<int> ways(meetings_.size());
    for (std::size_t i = 0; i < meetings_.size(); ++i) {
      Meeting& root = meetings_[nodes_.rootOf(static_cast<int>(i))];
      root = {root.isSharp || meetings_[i].isSharp, root.isWithRoadBeneath || meetings_[i].isWithRoadBeneath};
    }
    for (Course& course : network_.courses) {
      for (Station& station : course.stations) {
        if (station.node < 0) continue;
        station.node = nodes_.rootOf(station.node);
        ways[station.node] += &station == &course.stations.front() || &station == &course.stations.back() ? 1 : 2;
      }
    }
    network_.nodes = static_cast<int>(meetings_.size());
    for (Course& course : network_.courses) {
      for (Station& station : course.stations) nameNode(station, ways);
    }
  }

  void nameNode(Station& station, const std::vector<int>& ways) {
    if (station.node >= 0) {
      const auto [isSharp, isWithRoadBeneath] = meetings_[station.node];
      station.joinsGround = isWithRoadBeneath;
      station.isJunction = isSharp && ways[station.node] > 2;
    } else if (!std::isnan(station.pin)) {
      station.node = network_.nodes++;
    }
  }

  Network& network_;
  double width_;
  double binSide_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<std::uint64_t, std::size_t>> binned_;
  std::vector<Meeting> meetings_;
  std::vector<std::vector<Mark>> marks_;
  DisjointSets nodes_;  ///< Meetings at one station are one node.
};

}  // namespace

Course courseOf(const ShapePoints& line, double step, const Box& ground) {
  Course course;
  std::vector<Station>& stations = course.stations;
  for (const ShapePoint& point : line) {
    const double run = stations.empty() ? 0 : (point.at - stations.back().at).length();
    if (stations.empty() || run > 1e-4 * step)
      stations.push_back({point.at, stations.empty() ? 0 : stations.back().distance + run});
    if (point.height) stations.back().pin = *point.height;
    course.bounds.include(point.at);
  }
  if (stations.size() > 1) stations = subdivided(stations, step, ground);
  return course;
}

Network networkOf(const std::vector<ShapePoints>& lines, double width, const Grid& grid,
                  std::span<const Course* const> beneath) {
  const double step = std::max({width, grid.cellWidth, grid.cellHeight});
  Network network{.courses = std::vector<Course>(lines.size()), .ground = grid.ground().grown(4 * step)};
  // Meetings are found among longer pieces, which are fewer.
  tbb::parallel_for(std::size_t{0}, lines.size(),
                    [&](std::size_t i) { network.courses[i] = courseOf(lines[i], 8 * step, network.ground); });
  std::erase_if(network.courses, [&](const Course& course) {
    return course.stations.size() < 2 || !course.bounds.meets(network.ground);
  });
  MeetingFinder(network, width, 8 * step).run(beneath);
  tbb::parallel_for(std::size_t{0}, network.courses.size(), [&](std::size_t i) {
    network.courses[i].stations = subdivided(network.courses[i].stations, step, network.ground);
  });
  return network;
}

}  // namespace heightstack
