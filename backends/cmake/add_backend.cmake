# tdc_add_backend(name description.td
#                 [DRIVER executable] [EXCLUDE_FROM_ALL]
#                 [INCLUDE_DIRECTORIES folder...] [DEFINES macro...] [OPTIONS option...])
#
# Makes the static library `name`, whose header is "name/machine.h". It needs the target tdc::tdc, and the folders
# tdc_RUNTIME_DIR and tdc_DESCRIPTIONS_DIR. docs/building.md is the manual.
cmake_policy(VERSION 3.20)

# The runtime knows no machine, so all the back ends of a build share one compilation of it.
function(_tdc_add_runtime)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${tdc_RUNTIME_DIR}/*.c")
  list(FILTER sources EXCLUDE REGEX "/driver/[^/]*$")
  add_library(tdc_runtime STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(tdc_runtime PRIVATE "${tdc_RUNTIME_DIR}")
  target_compile_features(tdc_runtime PRIVATE c_std_11)
  target_link_libraries(tdc_runtime PRIVATE m)
endfunction()

function(tdc_add_backend name description)
  cmake_parse_arguments(PARSE_ARGV 2 given EXCLUDE_FROM_ALL DRIVER "INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(given_UNPARSED_ARGUMENTS OR DRIVER IN_LIST given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: tdc_add_backend(name description.td [DRIVER executable] [EXCLUDE_FROM_ALL] "
                        "[INCLUDE_DIRECTORIES folder...] [DEFINES macro...] [OPTIONS option...])")
  endif()
  if(NOT TARGET tdc_runtime)
    _tdc_add_runtime()
  endif()

  cmake_path(ABSOLUTE_PATH description)
  list(TRANSFORM given_DEFINES PREPEND -D OUTPUT_VARIABLE options)
  foreach(folder IN LISTS given_INCLUDE_DIRECTORIES tdc_DESCRIPTIONS_DIR)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND options -I "${folder}")
  endforeach()

  # A file that would not change keeps its time, so that nothing is compiled again. Make would then run tdc in every
  # build, unless the command's output is something that tdc always writes: the depfile.
  set(root "${CMAKE_CURRENT_BINARY_DIR}/tdc-generated")
  set(folder "${root}/${name}")
  file(GLOB products RELATIVE "${tdc_RUNTIME_DIR}" "${tdc_RUNTIME_DIR}/machine/tables*.h")
  list(TRANSFORM products REPLACE / _)
  list(APPEND products operator_table.h cg.h machine.h machine.c main.c)
  list(TRANSFORM products PREPEND "${folder}/")
  add_custom_command(
    OUTPUT "${folder}.d"
    BYPRODUCTS ${products}
    COMMAND tdc::tdc "${description}" ${options} ${given_OPTIONS} -o "${folder}" -d "${folder}.d"
            --depfile-target "${folder}.d"
    DEPENDS tdc::tdc "${description}"
    DEPFILE "${folder}.d"
    COMMENT "Generating the back end ${name}"
    VERBATIM)

  add_library(${name} STATIC "${folder}.d" "${folder}/machine.c")
  set_source_files_properties("${folder}.d" PROPERTIES HEADER_FILE_ONLY ON) # and not the D language
  target_include_directories(${name} INTERFACE "${root}")
  target_compile_features(${name} PRIVATE c_std_11)
  target_link_libraries(${name} PUBLIC tdc_runtime)
  if(given_DRIVER)
    add_executable(${given_DRIVER} "${folder}/main.c")
    target_link_libraries(${given_DRIVER} PRIVATE ${name})
  endif()
  if(given_EXCLUDE_FROM_ALL)
    set_target_properties(${name} ${given_DRIVER} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
