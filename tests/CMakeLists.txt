find_package(PkgConfig REQUIRED)
pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Tests may use the runtime's own headers.
target_include_directories(tdc_runtime INTERFACE ${tdc_RUNTIME_DIR} ${operator_folder})

# Each folder in unit/ is one Criterion program. It is linked with tdc if it includes any of tdc's headers, and
# otherwise with the runtime. A description in the folder is generated and linked with the runtime;
# its header is "AREA_NAME/machine.h".
file(GLOB unit_folders CONFIGURE_DEPENDS unit/*)
foreach(folder IN LISTS unit_folders)
  cmake_path(GET folder FILENAME area)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.h)
  file(GLOB machines CONFIGURE_DEPENDS ${folder}/*.td)
  if(NOT sources)
    continue()
  endif()
  set(library tdc_runtime)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include \"(tdc|grammar|backends)/")
    if(includes)
      set(library tdc_core)
    endif()
  endforeach()

  add_executable(unit-${area} ${sources})
  target_link_libraries(unit-${area} PRIVATE ${library} PkgConfig::criterion m)
  target_include_directories(unit-${area} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(unit-${area} PRIVATE _DEFAULT_SOURCE)
  if(library STREQUAL tdc_runtime)
    foreach(description IN LISTS machines)
      cmake_path(GET description STEM machine)
      tdc_add_backend(${area}_${machine} ${description})
      target_link_libraries(unit-${area} PRIVATE ${area}_${machine})
    endforeach()
  endif()
  add_test(NAME unit/${area} COMMAND unit-${area} --jobs 1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# The support library is for other compilers, but this gives it the project's warnings.
file(GLOB builtin_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/backends/builtins/*.c)
add_library(tdc_builtins OBJECT ${builtin_sources})
target_compile_options(tdc_builtins PRIVATE -ffreestanding)

add_subdirectory(fuzz)

# What harness/ needs to build a code generator as this build does.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/configuration.json CONTENT "{
  \"compiler\": \"${CMAKE_C_COMPILER}\",
  \"sanitize\": $<IF:$<BOOL:${TDC_SANITIZE}>,true,false>,
  \"includes\": \"$<TARGET_PROPERTY:tdc_runtime,INTERFACE_INCLUDE_DIRECTORIES>\",
  \"runtime\": \"$<TARGET_FILE:tdc_runtime>\"
}\n")

# Each AREA/test_NAME.py is the test AREA/NAME. One that says "# ctest runs this file in N parts." is N tests, from
# AREA/NAME/1 on. Those are the longest, and start first so that no processor is idle at the end.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
function(add_script_test name cost)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m harness.runner ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800 COST ${cost} ENVIRONMENT
                       "TDC_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*)\\.py$" "\\1" name ${script})
  file(STRINGS ${script} request REGEX "^# ctest runs this file in [0-9]+ parts")
  if(request MATCHES "([0-9]+)")
    set(parts ${CMAKE_MATCH_1})
    foreach(part RANGE 1 ${parts})
      add_script_test(${name}/${part} 50 tests/${script} ${part} ${parts})
    endforeach()
  else()
    add_script_test(${name} 0 tests/${script})
  endif()
endforeach()
set_tests_properties(real/self_compilation PROPERTIES COST 100)
