#include "app/mesh/budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/mesh/solid.hpp"
#include "app/mesh/triangulate.hpp"

namespace heightstack {
namespace {

struct Attempt {
  double maxError = 0;
  double triangles = std::numeric_limits<double>::infinity();  ///< So it stays where it was given up.
};

class BudgetSearch {
 public:
  BudgetSearch(const Rows& heights, Rect part, const MeshSettings& settings, Phase& phase)
      : heights_(heights),
        part_(part),
        settings_(settings),
        phase_(phase),
        budget_(std::min(settings.maxTriangles.value_or(mostTriangles), mostTriangles)),
        share_(settings.maxTriangles ? 0.2 : 1) {}

  Fitted run() {
    if (attempt(settings_.maxError, budget_)) return std::move(best_);
    if (!settings_.maxTriangles) {
      throw std::runtime_error("the mesh has more triangles than a file can count; raise --max-error, or use --tiles");
    }
    // No sample can lie farther from a mesh than the relief, so this gives the fewest triangles of all.
    const HeightRange range = rangeWithin(heights_, part_);
    loosest_ = std::max(1.01 * range.high - 1.01 * range.low, settings_.maxError);
    if (!attempt(loosest_, mostTriangles)) {
      throw std::runtime_error(fmt::format(
          "the outline of the mesh and its holes takes {} triangles, more than --max-triangles {}; allow that many",
          tooMany_.triangles, budget_));
    }
    tooMany_ = {settings_.maxError};
    // An attempt that overshoots a little is finished, since its count steers the next.
    for (int round = 0; round < 24 && !isCloseEnough(); ++round) attempt(nextError(round), 2 * budget_);
    return std::move(best_);
  }

 private:
  bool attempt(double maxError, std::size_t limit) {
    std::optional<Mesh> mesh =
        triangulate(heights_, part_, maxError, limit, [this](double share) { phase_.advance(share * share_); });
    share_ *= 0.8;
    Attempt made{maxError};
    if (mesh) {
      made.triangles = static_cast<double>(settings_.solid ? trianglesOfSolid(*mesh, part_) : mesh->triangles.size());
      last_ = made;
    }
    if (!mesh || made.triangles > static_cast<double>(budget_)) {
      tooMany_ = made;
      return false;
    }
    fitting_ = {std::min(maxError, mesh->error), made.triangles};
    best_ = {std::move(*mesh), maxError};
    return true;
  }

  bool isCloseEnough() const {
    return fitting_.triangles >= 0.98 * static_cast<double>(budget_) || fitting_.maxError <= 1.01 * tooMany_.maxError;
  }

  /// Between the nearest attempts on either side.
  double nextError(int round) const {
    const double high = fitting_.maxError;
    const double low = std::max(tooMany_.maxError, high * 0x1p-20);
    const double aim = 0.99 * static_cast<double>(budget_);
    double guess = 0;
    if (last_.maxError == loosest_ || (round > 3 && round % 2 == 0)) {
      guess = round == 0 ? estimatedError(low, high, aim) : std::sqrt(low * high);
    } else if (std::isinf(tooMany_.triangles) || best_.maxError == loosest_) {
      // On most ground, halving the error takes two to three times the triangles.
      guess = last_.maxError * std::pow(last_.triangles / aim, 1 / 1.4);
    } else {
      guess = high * std::pow(low / high,
                              std::log(aim / fitting_.triangles) / std::log(tooMany_.triangles / fitting_.triangles));
    }
    return guess > low && guess < high ? guess : std::sqrt(low * high);
  }

  double estimatedError(double low, double high, double triangles) const {
    while (high > 1.1 * low) {
      const double middle = std::sqrt(low * high);
      (estimateTriangles(heights_, part_, middle) > triangles ? low : high) = middle;
    }
    return std::sqrt(low * high);
  }

  const Rows& heights_;
  Rect part_;
  const MeshSettings& settings_;
  Phase& phase_;
  std::size_t budget_;
  double share_;  ///< Of the phase, for the next attempt.
  double loosest_ = 0;
  Attempt tooMany_, fitting_;
  Attempt last_;  ///< That was finished.
  Fitted best_;
};

}  // namespace

Fitted fitToBudget(const Rows& heights, Rect part, const MeshSettings& settings, Phase& phase) {
  Fitted fitted = BudgetSearch(heights, part, settings, phase).run();
  phase.finish();
  return fitted;
}

}  // namespace heightstack
