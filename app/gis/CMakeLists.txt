heightstack_library(gis common_crs.cpp common_crs_keys.cpp gis.cpp ground.cpp reproject.cpp)
target_link_libraries(heightstack_gis PUBLIC heightstack_raster)
target_compile_definitions(heightstack_gis PRIVATE HEIGHTSTACK_HAS_GDAL=$<BOOL:${GDAL_FOUND}>)

# GDAL links a hundred libraries, which take longer to load than most jobs take. It is loaded when a file needs it.
if(GDAL_FOUND)
  add_library(heightstack_gdal MODULE common_crs.cpp gdal/aux_metadata.cpp gdal/band_unit.cpp gdal/crs.cpp gdal/dataset.cpp gdal/geo_keys.cpp
    gdal/module.cpp gdal/netcdf_conventions.cpp gdal/raster_reader.cpp gdal/start.cpp gdal/vectors.cpp gdal/vrt_pieces.cpp)
  heightstack_configure(heightstack_gdal)
  target_link_libraries(heightstack_gdal PRIVATE heightstack_raster GDAL::GDAL TIFF::TIFF)
  set_target_properties(heightstack_gdal PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heightstack")
  add_dependencies(heightstack_gis heightstack_gdal)
endif()
