heightstack_library(render camera.cpp gl.cpp headless_context.cpp renderer.cpp vertex_buffer.cpp)
target_link_libraries(heightstack_render PUBLIC heightstack_terrain glad glm::glm PRIVATE OpenGL::EGL)

if(HEIGHTSTACK_HAS_CUDA)
  target_sources(heightstack_render PRIVATE interop.cpp)
else()
  target_sources(heightstack_render PRIVATE no_interop.cpp)
endif()

set(shaders "${PROJECT_SOURCE_DIR}/shaders")
foreach(program sky terrain)
  heightstack_embed(heightstack_render ${program}Vertex "${shaders}/scene.glsl" "${shaders}/${program}.vert")
  heightstack_embed(heightstack_render ${program}Fragment "${shaders}/scene.glsl" "${shaders}/${program}.frag")
endforeach()
