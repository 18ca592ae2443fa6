# Kernels broken on purpose must fail the tests. A mutant is a copy of kernels/ with one edit, and
# the one unit of cuda/ that is compiled against it; the linker takes the rest from the sound library.
set(kernels ${PROJECT_SOURCE_DIR}/kernels)
file(GLOB_RECURSE kernel_files RELATIVE ${kernels} CONFIGURE_DEPENDS ${kernels}/*.cuh)

# Replaces `sound`, which must occur exactly once in `file`, by `broken`. The tests that match
# `filter` must then fail, and print something that matches `symptom`.
function(taskdict_mutant name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "UNIT;FILE;SOUND;BROKEN;FILTER;SYMPTOM" "")
  file(READ ${kernels}/${arg_FILE} text)
  string(FIND "${text}" "${arg_SOUND}" first)
  string(FIND "${text}" "${arg_SOUND}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(SEND_ERROR "Mutant ${name}: kernels/${arg_FILE} must hold '${arg_SOUND}' exactly once")
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/mutants/${name})
  string(REPLACE "${arg_SOUND}" "${arg_BROKEN}" text "${text}")
  file(CONFIGURE OUTPUT ${folder}/${arg_FILE} CONTENT "@text@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels}/${arg_FILE})
  list(REMOVE_ITEM kernel_files ${arg_FILE})
  foreach(file IN LISTS kernel_files)
    configure_file(${kernels}/${file} ${folder}/${file} COPYONLY)
  endforeach()

  add_executable(mutant_${name} ${PROJECT_SOURCE_DIR}/cuda/${arg_UNIT})
  target_include_directories(mutant_${name} BEFORE PRIVATE ${folder})
  target_link_libraries(mutant_${name} PRIVATE taskdict_boundary_suite taskdict_emulated_fixture)
  set_target_properties(mutant_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${folder} EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(full_tests mutant_${name})
  # Through a shell, because CTest fails an aborted program whatever it printed.
  add_test(NAME mutant.${name} COMMAND sh -c [["$@" || exit 1]] sh
           $<TARGET_FILE:mutant_${name}> --gtest_filter=${arg_FILTER})
  set_tests_properties(mutant.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_SYMPTOM}")
endfunction()

taskdict_mutant(dropped_block_barrier UNIT pooling.cu FILE sum_parts.cuh
  SOUND "__syncthreads();  // They have been read." BROKEN "// Dropped."
  FILTER "*Pools*" SYMPTOM "GPU emulator: race")

taskdict_mutant(dropped_warp_barrier UNIT gradient.cu FILE parts/factor.cuh
  SOUND "++size_;\n    __syncwarp();" BROKEN "++size_;"
  FILTER "*SolvesOnSupports*" SYMPTOM "GPU emulator: (race|read of uninitialised)")

taskdict_mutant(index_out_of_bounds UNIT pooling.cu FILE pool.cuh
  SOUND "row < end" BROKEN "row <= end"
  FILTER "*Pools*" SYMPTOM "GPU emulator: a kernel is out of bounds")

taskdict_mutant(index_within_bounds UNIT gradient.cu FILE parts/factor.cuh
  SOUND "j > first" BROKEN "j > first + 1"
  FILTER "*SolvesOnSupports*" SYMPTOM "FAILED")

taskdict_mutant(column_read_too_soon UNIT gradient.cu FILE parts/tableau.cuh
  SOUND "__syncwarp();  // The column is whole." BROKEN "// Dropped."
  FILTER "*SmallDictionariesInOnePass*" SYMPTOM "GPU emulator: (race|read of uninitialised)")

taskdict_mutant(column_left_out UNIT gradient.cu FILE parts/tableau.cuh
  SOUND "i >= place_" BROKEN "i > place_"
  FILTER "*SmallDictionariesInOnePass*" SYMPTOM "FAILED")

taskdict_mutant(score_of_another_lane UNIT bits.cu FILE parts/hinge.cuh
  SOUND "own_score_ += direction * weights[label_];" BROKEN "own_score_ = scores_[label_];"
  FILTER "*AssignsBits*" SYMPTOM "GPU emulator: race")

taskdict_mutant(sweep_skips_a_bit UNIT bits.cu FILE assign_bits.cuh
  SOUND "next = k + 1;" BROKEN "next = k + 2;"
  FILTER "*AssignsBits*" SYMPTOM "FAILED")
