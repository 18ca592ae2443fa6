if(NOT TARGET taskdict_mpi)
  return()
endif()

add_executable(mpi_tests module_test.cpp)
target_link_libraries(mpi_tests PRIVATE taskdict_test_support)
target_compile_options(mpi_tests PRIVATE -O0)
add_dependencies(mpi_tests taskdict_mpi)
add_dependencies(full_tests mpi_tests)
foreach(name MovesDataInPiecesAndThenAnErrorToEveryRank EndsRanksThatAreOutOfStep)
  add_test(NAME mpi.Module.${name} COMMAND
    ${PROJECT_SOURCE_DIR}/experiments/mpirun_here.sh --timeout 120 -n 3
    $<TARGET_FILE:mpi_tests> --gtest_filter=*.${name})
  set_tests_properties(mpi.Module.${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
endforeach()
