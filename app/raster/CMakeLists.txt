heightstack_library(raster
  block_reader.cpp
  alpha.cpp
  fill_values.cpp
  strong_shrink.cpp
  fill_voids.cpp
  markers.cpp
  mask.cpp
  median.cpp
  mosaic.cpp
  reader.cpp
  rim_distance.cpp
  room.cpp
  sheet.cpp
  sheet_readers.cpp
  shrink.cpp
  source_window.cpp
  stored_samples.cpp
  survey.cpp
  units.cpp
  warp.cpp
  warp_lattice.cpp
  warp_sampling.cpp)
target_link_libraries(heightstack_raster PUBLIC heightstack_kernels heightstack_support)
heightstack_use_highway(heightstack_raster warp_sampling.cpp)
