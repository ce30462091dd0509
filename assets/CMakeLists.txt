# The program looks for its sample and its templates beside itself.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/heightstack")
foreach(folder sample templates)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/heightstack/${folder}" SYMBOLIC)
endforeach()
