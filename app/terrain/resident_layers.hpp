// A stack's files as planes in a back end's memory.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/feed.hpp"
#include "app/terrain/plan.hpp"
#include "app/terrain/resources.hpp"
#include "kernels/layer_table.hpp"
#include "kernels/plane_store.hpp"

namespace heightstack {

class ResidentLayers {
 public:
  /// Chooses a back end, and reads the first band of the layers in parallel. For most purposes that is all of them.
  ResidentLayers(const Stack& stack, const Resources& resources, Purpose purpose, Progress& progress);

  ResidentLayers(const ResidentLayers&) = delete;
  ResidentLayers& operator=(const ResidentLayers&) = delete;
  ~ResidentLayers() = default;

  int bandRows() const { return bandRows_; }
  /// Makes the band from `top` on resident: the one that is, the next, or the first. Says whether anything changed.
  bool moveTo(int top, Progress& progress);

  const Plan& plan() const { return plan_; }
  PlaneStore& store() const { return *store_; }
  /// One for each layer of the stack, unset if it was not read.
  const std::vector<std::optional<LayerRecipe>>& recipes() const { return recipes_; }
  /// Complete once every band has been read.
  std::vector<std::string> notes(const Stack& stack) const;
  const std::string& fallbackReason() const { return fallbackReason_; }

 private:
  void chooseBands();
  Demand claimPlanes(const Stack& stack, Purpose purpose);
  void allocate(const Stack& stack, const Resources& resources, const Demand& demand);
  void addToRecipe(const Stack& stack, const Feed& feed);

  Plan plan_;
  std::vector<Feed> feeds_;
  std::vector<Feed*> banded_;
  std::vector<PlaneShape> shapes_;
  int bandRows_;
  int top_ = 0;
  std::unique_ptr<PlaneStore> store_;
  std::vector<std::optional<LayerRecipe>> recipes_;
  std::string fallbackReason_;
};

}  // namespace heightstack
