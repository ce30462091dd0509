# The target `imgui`: the system's Dear ImGui, with the GLFW and OpenGL back ends that it ships as sources.
pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET imgui)
find_package(glfw3 3.3 REQUIRED)
find_path(IMGUI_BACKENDS imgui_impl_glfw.cpp REQUIRED
  PATHS "${ImGui_PREFIX}/share/doc/libimgui-dev/examples" ${ImGui_INCLUDE_DIRS} PATH_SUFFIXES backends)

add_library(imgui STATIC "${IMGUI_BACKENDS}/imgui_impl_glfw.cpp" "${IMGUI_BACKENDS}/imgui_impl_opengl3.cpp")
target_include_directories(imgui SYSTEM PUBLIC "${ImGui_INCLUDEDIR}/backends")
target_compile_definitions(imgui PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(imgui PUBLIC PkgConfig::ImGui glfw ${CMAKE_DL_LIBS})
if(HEIGHTSTACK_SANITIZE)
  # Version 1.86 declares its table of GL functions one shorter than the union that holds it.
  target_compile_options(imgui PRIVATE -fno-sanitize=array-bounds)
endif()
set_target_properties(imgui PROPERTIES OUTPUT_NAME imgui_backends)
