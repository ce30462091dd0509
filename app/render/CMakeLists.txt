heightstack_library(render
  annotations.cpp
  camera.cpp
  canvas.cpp
  overlay_panel.cpp
  cut.cpp
  drape.cpp
  gl.cpp
  headless_context.cpp
  inland_water.cpp
  layer_map.cpp
  layer_view.cpp
  patches.cpp
  pyramid.cpp
  ramps.cpp
  relief.cpp
  renderer.cpp
  scene_uniforms.cpp
  section_plot.cpp
  render_view.cpp
  river_map.cpp
  strata.cpp
  transect.cpp
  typefaces.cpp
  vertex_buffer.cpp)
target_link_libraries(heightstack_render PUBLIC heightstack_terrain glad glm::glm PkgConfig::Stb PRIVATE OpenGL::EGL)

add_library(heightstack_fonts MODULE font_search.cpp)
heightstack_configure(heightstack_fonts)
target_include_directories(heightstack_fonts PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(heightstack_fonts PRIVATE Fontconfig::Fontconfig)
set_target_properties(heightstack_fonts PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heightstack")
add_dependencies(heightstack_render heightstack_fonts)

if(HEIGHTSTACK_HAS_CUDA)
  target_sources(heightstack_render PRIVATE interop.cpp)
else()
  target_sources(heightstack_render PRIVATE no_interop.cpp)
endif()

find_file(HEIGHTSTACK_FONT Inter-Regular.otf REQUIRED PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter inter
  DOC "The typeface of the window and of pictures, from Debian's fonts-inter")
heightstack_embed(heightstack_render font "${HEIGHTSTACK_FONT}")

# A shader is the files named, joined.
function(heightstack_shader name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/shaders/")
  heightstack_embed(heightstack_render ${name} ${ARGN})
endfunction()

heightstack_shader(mapShader chunk.glsl map.comp)
heightstack_shader(paintShader paint.comp)
heightstack_shader(reduceShader reduce.comp)
heightstack_shader(leafStatsShader chunk.glsl leaf_stats.comp)
heightstack_shader(terrainVertex scene.glsl chunk.glsl patch.glsl terrain.vert)
heightstack_shader(fineShader scene.glsl chunk.glsl patch.glsl fine.comp)
heightstack_shader(terrainFragment scene.glsl terrain.frag)
heightstack_shader(shadeShader scene.glsl maps.glsl light.glsl ground.glsl strata.glsl water.glsl shade.comp)
