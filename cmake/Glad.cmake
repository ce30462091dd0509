# The target `glad`: an OpenGL 4.5 loader, generated from the specification that the system's GLAD 2 carries.
# The first python3 on the PATH is often not the one that sees the system's packages.
set(glad_folder "${PROJECT_BINARY_DIR}/glad")
if(NOT EXISTS "${glad_folder}/src/gl.c")
  foreach(python /usr/bin/python3 python3)
    execute_process(COMMAND ${python} -m glad --quiet --reproducible --api gl:core=4.5 --extensions= --out-path "${glad_folder}" c
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE complaint)
    if(status EQUAL 0)
      break()
    endif()
  endforeach()
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "GLAD 2 (Debian's python3-glad) could not generate the OpenGL loader:\n${complaint}")
  endif()
endif()

add_library(glad STATIC "${glad_folder}/src/gl.c")
target_include_directories(glad SYSTEM PUBLIC "${glad_folder}/include")
