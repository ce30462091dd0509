heightstack_library(ui folder_browser.cpp panel.cpp platform.cpp theme.cpp viewport.cpp window.cpp workspace.cpp)
target_link_libraries(heightstack_ui PUBLIC heightstack_render PRIVATE imgui)

find_file(HEIGHTSTACK_FONT Inter-Regular.otf REQUIRED PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter inter
  DOC "The window's typeface, from Debian's fonts-inter")
heightstack_embed(heightstack_ui font "${HEIGHTSTACK_FONT}")
