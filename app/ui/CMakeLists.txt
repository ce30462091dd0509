heightstack_library(ui folder_browser.cpp panel.cpp platform.cpp theme.cpp view_navigator.cpp view_screen.cpp viewport.cpp window.cpp workspace.cpp)
target_link_libraries(heightstack_ui PUBLIC heightstack_render PRIVATE imgui)
