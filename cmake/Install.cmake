# What `cmake --install` and CPack's .deb hold. The program looks for lib/ and share/ beside its own bin/.
include(CMakePackageConfigHelpers)

install(TARGETS heightstack DESTINATION bin)
if(GDAL_FOUND)
  install(TARGETS heightstack_gdal DESTINATION lib/heightstack)
endif()
install(TARGETS heightstack_fonts DESTINATION lib/heightstack)
install(DIRECTORY assets/sample assets/templates DESTINATION share/heightstack)
install(FILES assets/heightstack.desktop DESTINATION share/applications)
install(FILES assets/heightstack.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/heightstack)
install(DIRECTORY docs examples DESTINATION share/doc/heightstack)

set(page "${PROJECT_BINARY_DIR}/heightstack.1")
add_custom_command(OUTPUT "${page}" DEPENDS heightstack assets/heightstack.1.in cmake/ManPage.cmake
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:heightstack>" "-DPAGE=${page}" -P "${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake"
  VERBATIM)
add_custom_target(man_page ALL DEPENDS "${page}")
install(FILES "${page}" DESTINATION share/man/man1)

set_target_properties(heightstack_kernels PROPERTIES EXPORT_NAME kernels)
target_compile_features(heightstack_kernels INTERFACE cxx_std_20)
install(TARGETS heightstack_kernels EXPORT HeightstackTargets DESTINATION lib INCLUDES DESTINATION include/heightstack)
file(GLOB headers CONFIGURE_DEPENDS kernels/*.hpp)
install(FILES ${headers} DESTINATION include/heightstack/kernels)
install(EXPORT HeightstackTargets NAMESPACE Heightstack:: DESTINATION lib/cmake/Heightstack)
configure_file(cmake/HeightstackConfig.cmake.in config/HeightstackConfig.cmake @ONLY)
write_basic_package_version_file(config/HeightstackConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/config/" DESTINATION lib/cmake/Heightstack)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Heightstack project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Builds terrain from a live stack of heightmaps")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What GL loads as it runs, and what the library needs to be linked.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl-mesa0, libglx-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev, libtbb-dev, pkg-config")
include(CPack)
