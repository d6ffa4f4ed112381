# Makes operator_table.h and operator_table.c, in `operator_folder`, from the records that define the operators.
# tdc is compiled with them, and they are part of the runtime: embedded, written into gen/ and installed with it.
set(operator_writer ${PROJECT_SOURCE_DIR}/tdc/operators/write_table.c)
add_executable(tdc_write_operator_table ${operator_writer})
target_link_libraries(tdc_write_operator_table PRIVATE tdc_reader)
set_target_properties(tdc_write_operator_table PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(operator_folder ${PROJECT_BINARY_DIR}/operators)
set(operator_files ${operator_folder}/operator_table.h ${operator_folder}/operator_table.c)
set(operator_inputs ${PROJECT_SOURCE_DIR}/tdc/operators/Internal.td
                    ${PROJECT_SOURCE_DIR}/tdc/operators/operator_table.h.in)
set(standard_library ${PROJECT_SOURCE_DIR}/descriptions/include)
file(MAKE_DIRECTORY ${operator_folder})

# The files keep their times when they would not change, so a stamp tells Make that the command has run.
add_custom_command(
  OUTPUT ${operator_folder}/stamp
  BYPRODUCTS ${operator_files}
  COMMAND tdc_write_operator_table ${standard_library} ${operator_inputs} ${operator_files}
  COMMAND ${CMAKE_COMMAND} -E touch ${operator_folder}/stamp
  DEPENDS tdc_write_operator_table ${operator_inputs} ${standard_library}/tdc/Operators.td
          ${standard_library}/tdc/Types.td
  COMMENT "Writing the table of operators"
  VERBATIM)
add_custom_target(tdc_operator_table DEPENDS ${operator_folder}/stamp)
