# The program looks for its sample beside itself.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/heightstack")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/sample" "${PROJECT_BINARY_DIR}/share/heightstack/sample" SYMBOLIC)
