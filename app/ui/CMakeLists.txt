heightstack_library(ui folder_browser.cpp panel.cpp platform.cpp theme.cpp view_files.cpp view_navigator.cpp view_panel.cpp view_readout.cpp view_screen.cpp view_sketch.cpp viewport.cpp window.cpp workspace.cpp)
target_link_libraries(heightstack_ui PUBLIC heightstack_render PRIVATE imgui)
