heightstack_library(raster
  block_reader.cpp
  alpha.cpp
  fill_values.cpp
  strong_shrink.cpp
  fill_voids.cpp
  nodata_sentinels.cpp
  mask.cpp
  median.cpp
  mosaic.cpp
  reader.cpp
  rim_distance.cpp
  spill_pool.cpp
  spillable_raster.cpp
  spilled_readers.cpp
  shrink.cpp
  source_window.cpp
  stored_samples.cpp
  raster_stats.cpp
  units.cpp
  warp.cpp
  warp_grid.cpp
  warp_sampling.cpp)
target_link_libraries(heightstack_raster PUBLIC heightstack_kernels heightstack_support)
heightstack_use_highway(heightstack_raster warp_sampling.cpp)
