#include "app/mesh/budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "app/mesh/solid.hpp"
#include "app/mesh/triangulate.hpp"

namespace heightstack {
namespace {

/// A triangle is held three times: in its block, in the whole mesh, and in the copy that a solid or a search keeps.
constexpr std::size_t bytesPerTriangle = 48;

struct Attempt {
  double maxError = 0;
  /// The count stays infinite if the attempt was abandoned.
  double triangles = std::numeric_limits<double>::infinity();
};

class BudgetSearch {
 public:
  BudgetSearch(const GridHeights& heights, std::span<const Rect> parts, const MeshSettings& settings, Phase& phase)
      : heights_(heights),
        parts_(parts),
        settings_(settings),
        phase_(phase),
        budget_(std::min(settings.maxTriangles.value_or(mostTriangles), mostTriangles)),
        share_(settings.maxTriangles ? 0.2 : 1) {}

  FittedMesh run() {
    if (attempt(settings_.maxError, budget_)) return std::move(best_);
    if (!settings_.maxTriangles) {
      throw std::runtime_error("the mesh has more triangles than a file can count; raise ⟨max_error⟩, or use ⟨tiles⟩");
    }
    // No sample can lie farther from a mesh than the relief, so this gives the fewest triangles of all.
    HeightRange range;
    for (const Rect part : parts_) range = range.joinedWith(heights_.rangeWithin(part));
    loosest_ = std::max(1.01 * range.high - 1.01 * range.low, settings_.maxError);
    if (!attempt(loosest_, mostTriangles)) {
      throw std::runtime_error(fmt::format(
          "the outline of the mesh and its holes takes {} triangles, more than ⟨max_triangles⟩ {}; allow that many",
          overBudget_.triangles, budget_));
    }
    overBudget_ = {settings_.maxError};
    // An attempt that overshoots a little is finished, since its count steers the next.
    for (int round = 0; round < 24 && !isCloseEnough(); ++round) attempt(nextError(round), 2 * budget_);
    return std::move(best_);
  }

 private:
  bool attempt(double maxError, std::size_t limit) {
    const double share = std::exchange(share_, 0.8 * share_) / static_cast<double>(parts_.size());
    Mesh surface;
    std::size_t triangles = 0;
    double error = 0;
    for (const Rect part : parts_) {
      const std::size_t allowed = limit - std::min(triangles, limit);
      const std::size_t fitInMemory = settings_.memory / bytesPerTriangle;
      std::optional<Mesh> mesh = triangulate(heights_, part, maxError, std::min(allowed, fitInMemory),
                                             [&](double done) { phase_.advance(done * share); });
      if (!mesh && fitInMemory < allowed) {
        throw OutOfMemory(
            fmt::format("not enough memory for a mesh of over {} triangles; cut it into smaller ⟨tiles⟩, or raise "
                        "⟨max_error⟩ or ⟨memory⟩",
                        fitInMemory));
      }
      if (!mesh) {
        overBudget_ = {maxError};
        return false;
      }
      triangles += settings_.solid ? trianglesOfSolid(*mesh, part) : mesh->triangles.size();
      error = std::max(error, mesh->error);
      surface = std::move(*mesh);
    }
    last_ = {maxError, static_cast<double>(triangles)};
    if (triangles > budget_) {
      overBudget_ = last_;
      return false;
    }
    withinBudget_ = {std::min(maxError, error), last_.triangles};
    best_ = {std::move(surface), maxError};
    return true;
  }

  bool isCloseEnough() const {
    return withinBudget_.triangles >= 0.98 * static_cast<double>(budget_) ||
           withinBudget_.maxError <= 1.01 * overBudget_.maxError;
  }

  /// Returns the next error to try, between the nearest attempts above and below the budget.
  double nextError(int round) const {
    const double high = withinBudget_.maxError;
    const double low = std::max(overBudget_.maxError, high * 0x1p-20);
    const double aim = 0.99 * static_cast<double>(budget_);
    double guess = 0;
    if (last_.maxError == loosest_ || (round > 3 && round % 2 == 0)) {
      guess = round == 0 ? estimatedError(low, high, aim) : std::sqrt(low * high);
    } else if (std::isinf(overBudget_.triangles) || best_.maxError == loosest_) {
      // On most ground, halving the error takes two to three times the triangles.
      guess = last_.maxError * std::pow(last_.triangles / aim, 1 / 1.4);
    } else {
      guess = high * std::pow(low / high, std::log(aim / withinBudget_.triangles) /
                                              std::log(overBudget_.triangles / withinBudget_.triangles));
    }
    return guess > low && guess < high ? guess : std::sqrt(low * high);
  }

  double estimatedError(double low, double high, double triangles) const {
    while (high > 1.1 * low) {
      const double middle = std::sqrt(low * high);
      double estimate = 0;
      for (const Rect part : parts_) estimate += estimateTriangles(heights_, part, middle);
      (estimate > triangles ? low : high) = middle;
    }
    return std::sqrt(low * high);
  }

  const GridHeights& heights_;
  std::span<const Rect> parts_;
  const MeshSettings& settings_;
  Phase& phase_;
  std::size_t budget_;
  double share_;  ///< The share of the phase's progress that the next attempt gets.
  double loosest_ = 0;
  Attempt overBudget_, withinBudget_;
  Attempt last_;  ///< The last attempt that ran to its end.
  FittedMesh best_;
};

}  // namespace

FittedMesh fitToBudget(const GridHeights& heights, std::span<const Rect> parts, const MeshSettings& settings,
                       Phase& phase) {
  FittedMesh fitted = BudgetSearch(heights, parts, settings, phase).run();
  phase.finish();
  return fitted;
}

}  // namespace heightstack
