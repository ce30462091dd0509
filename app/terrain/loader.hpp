// Makes the rasters that a stack needs resident in a back end's memory, whole, for drawing and editing.
#pragma once

#include <memory>
#include <vector>

#include "app/support/progress.hpp"
#include "app/terrain/raster_uploader.hpp"
#include "app/terrain/resources.hpp"

namespace heightstack {

class Loader {
 public:
  /// Works out which rasters `sources` lacks. For editing, a file that fails becomes its source's problem, and keeps
  /// what `known` had of it. The arguments must outlive the loader.
  Loader(const Stack& stack, const GridSpec& gridSpec, Sources& sources, const Sources* known, Purpose purpose);

  /// Reads the missing rasters in parallel, into one allocation, uploading each while the others decode. It then drops
  /// the rasters that are no longer needed, and brings the rest into the stack's layout. With no back end, it chooses
  /// one. Throws FileError, OutOfMemory, CudaUnavailable, DeviceFailure or Cancelled.
  BackendChoice load(const Resources& resources, Backend* backend, Progress& progress);

 private:
  BackendChoice allocate(const Resources& resources, Backend* backend, const JobSize& demand);
  void dropUnwanted();
  void gather(Backend& backend, const Resources& resources);

  const Stack& stack_;
  const GridSpec& gridSpec_;
  Sources& sources_;
  const Sources* known_;
  Purpose purpose_;
  std::vector<RasterUploader> uploaders_;
  std::vector<PlaneShape> shapes_;
  std::shared_ptr<PlaneStore> store_;
};

}  // namespace heightstack
