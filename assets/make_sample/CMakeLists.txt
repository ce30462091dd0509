add_executable(make_sample erosion.cpp main.cpp noise.cpp stamps.cpp surface.cpp)
heightstack_configure(make_sample)
target_link_libraries(make_sample PRIVATE heightstack_io)
