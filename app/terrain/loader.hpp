// Makes the rasters that a stack needs resident in a back end's memory.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/feed.hpp"
#include "app/terrain/resources.hpp"

namespace heightstack {

class Loader {
 public:
  /// Works out which rasters `sources` lacks. For editing, a file that fails becomes its source's problem, and keeps
  /// what `known` had of it. The arguments must outlive the loader.
  Loader(const Stack& stack, const Site& site, Sources& sources, const Sources* known, Purpose purpose);

  /// Reads the first band of them in parallel, into one allocation, uploading each while the others decode. For most
  /// purposes that is all of them. It then drops the rasters that are no longer needed, and brings the rest into the
  /// stack's layout. With no back end, it chooses one. Throws FileError, OutOfMemory, CudaUnavailable or Cancelled.
  BackendChoice load(const Resources& resources, Backend* backend, Progress& progress);

  int bandRows() const { return bandRows_; }
  /// Makes the band from `top` on resident: the one that is, the next, or the first. Says whether anything changed.
  bool moveTo(int top, Progress& progress);

 private:
  struct Wanted {
    HeldSource* source;
    Feed feed;
    bool isPlaced = false;
    std::string problem;
  };

  void want(std::size_t layer);
  void chooseBands();
  Demand claimPlanes();
  BackendChoice allocate(const Resources& resources, Backend* backend, const Demand& demand);
  void dropUnwanted();
  void gather(Backend& backend, const Resources& resources);

  const Stack& stack_;
  const Site& site_;
  Sources& sources_;
  const Sources* known_;
  Purpose purpose_;
  std::vector<Wanted> wanted_;
  std::multimap<const HeldSource*, std::size_t> wantedOf_;
  std::vector<Feed*> banded_;
  std::vector<PlaneShape> shapes_;
  std::shared_ptr<PlaneStore> store_;
  int bandRows_;
  int top_ = 0;
};

}  // namespace heightstack
