cmake_minimum_required(VERSION 3.20)
project(tdc VERSION 0.1.0 DESCRIPTION "A target description compiler" LANGUAGES C)

option(TDC_WERROR "Treat compiler warnings as errors" OFF)
option(TDC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TDC_TESTS "Build the tests" OFF)
option(TDC_FUZZ "With TDC_TESTS and clang: build the fuzzers" OFF)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${is_top_level})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wconversion)
if(TDC_WERROR)
  add_compile_options(-Werror)
endif()
if(TDC_TESTS)
  add_compile_options(-UNDEBUG)
endif()
if(TDC_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  # The tests start programs thousands of times, and with less to load and relocate each starts a third sooner.
  add_link_options(-fsanitize=address,undefined -no-pie "$<$<C_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
endif()
if(TDC_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(FLEX 2.6 REQUIRED)
find_package(BISON 3.6 REQUIRED)
set(generated_grammar ${PROJECT_BINARY_DIR}/grammar)
file(MAKE_DIRECTORY ${generated_grammar})
bison_target(parser grammar/parser.y ${generated_grammar}/parser.c
             DEFINES_FILE ${generated_grammar}/parser.h COMPILE_FLAGS "-Wall -Werror=conflicts-sr,conflicts-rr")
flex_target(scanner grammar/scanner.l ${generated_grammar}/scanner.c)
add_flex_bison_dependency(scanner parser)
# The skeletons of flex and bison are not written for these warnings.
set_source_files_properties(${BISON_parser_OUTPUT_SOURCE} ${FLEX_scanner_OUTPUTS} PROPERTIES COMPILE_OPTIONS
                            "-Wno-conversion;-Wno-sign-compare;-Wno-unused-function;-Wno-unused-but-set-variable")

# What reads TableGen. It is a library of its own because the build runs it before the rest can be compiled.
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS grammar/*.c tdc/support/*.c tdc/records/*.c)
add_library(tdc_reader STATIC ${reader_sources} ${BISON_parser_OUTPUTS} ${FLEX_scanner_OUTPUTS})
target_include_directories(tdc_reader PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(tdc_reader PUBLIC _DEFAULT_SOURCE)

include(backends/cmake/operator_table.cmake)

# Puts the sources under `folder`, and any further files, into the tdc binary, as `name` of tdc/embedded.h.
function(tdc_embed name folder)
  set(root ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.c ${root}/*.h ${root}/*.td)
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  list(APPEND files ${ARGN})
  set(output ${PROJECT_BINARY_DIR}/embedded/${name}.c)
  set(script ${PROJECT_SOURCE_DIR}/backends/cmake/embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -D NAME=${name} -D ROOT=${root} -D "FILES=${files}" -D OUTPUT=${output} -P ${script}
    DEPENDS ${paths} ${ARGN} ${script}
    COMMENT "Embedding ${folder}"
    VERBATIM)
  target_sources(tdc_core PRIVATE ${output})
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS tdc/*.c)
file(GLOB backend_sources CONFIGURE_DEPENDS backends/tables/*.c backends/survey/*.c backends/survey/suggest/*.c
     backends/runtime/driver/*.c)
file(GLOB server_sources CONFIGURE_DEPENDS tdc/lsp/*.c)
list(REMOVE_ITEM core_sources ${reader_sources} ${operator_writer} ${server_sources}
     ${PROJECT_SOURCE_DIR}/tdc/main.c)

add_library(tdc_core STATIC ${core_sources} ${backend_sources})
target_include_directories(tdc_core PUBLIC backends/runtime ${operator_folder})
target_compile_definitions(tdc_core PUBLIC TDC_VERSION="${PROJECT_VERSION}")
target_link_libraries(tdc_core PUBLIC tdc_reader m PRIVATE tdc_runtime)
add_dependencies(tdc_core tdc_operator_table)
tdc_embed(embedded_library descriptions/include)
tdc_embed(embedded_runtime backends/runtime ${operator_files})
tdc_embed(embedded_builtins backends/builtins)
tdc_embed(embedded_programs backends/survey/programs)

add_executable(tdc tdc/main.c)
target_link_libraries(tdc PRIVATE tdc_core)
add_executable(tdc::tdc ALIAS tdc)

set(tdc_RUNTIME_DIR ${PROJECT_SOURCE_DIR}/backends/runtime CACHE INTERNAL "")
set(tdc_DESCRIPTIONS_DIR ${PROJECT_SOURCE_DIR}/descriptions CACHE INTERNAL "")
include(backends/cmake/add_backend.cmake)
include(backends/cmake/add_firmware.cmake)
_tdc_add_runtime()
target_sources(tdc_runtime PRIVATE ${operator_files})
target_include_directories(tdc_runtime PRIVATE ${operator_folder})
add_dependencies(tdc_runtime tdc_operator_table)
if(NOT is_top_level)
  return() # a project that fetches tdc wants no more
endif()

# Only the language server needs a library, so tdc builds without it.
find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(JANSSON_INCLUDE_DIR AND JANSSON_LIBRARY)
  add_executable(tdc-lsp ${server_sources})
  target_include_directories(tdc-lsp SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
  target_link_libraries(tdc-lsp PRIVATE tdc_core ${JANSSON_LIBRARY})
else()
  message(STATUS "tdc-lsp is not built: it needs Jansson (libjansson-dev)")
endif()

# Each descriptions/NAME/NAME.td gives bin/cg-NAME.
if(NOT TDC_TESTS)
  set(on_request EXCLUDE_FROM_ALL)
endif()
file(GLOB descriptions CONFIGURE_DEPENDS descriptions/*/*.td)
foreach(description IN LISTS descriptions)
  cmake_path(GET description STEM name)
  if(description STREQUAL "${tdc_DESCRIPTIONS_DIR}/${name}/${name}.td")
    tdc_add_backend(${name} ${description} DRIVER cg-${name} ${on_request})
  endif()
endforeach()

include(backends/cmake/package.cmake)

if(TDC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
