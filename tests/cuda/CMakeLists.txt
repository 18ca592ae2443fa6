add_subdirectory(emulator)

add_library(taskdict_emulated_cuda STATIC ${TASKDICT_CUDA_SOURCES})
target_link_libraries(taskdict_emulated_cuda PUBLIC taskdict_kernels taskdict_gpu_emulator)
taskdict_warnings(taskdict_emulated_cuda)
target_include_directories(taskdict_emulated_cuda PUBLIC ${PROJECT_SOURCE_DIR}/cuda)
taskdict_emulate(${TASKDICT_CUDA_SOURCES})

# Tests of the kernels' own paths, for the emulator, the mutants and a GPU alike.
add_library(taskdict_boundary_suite OBJECT boundaries_test.cpp solver_checks.cpp)
target_link_libraries(taskdict_boundary_suite
  PUBLIC taskdict_assignment_problem taskdict_io)
add_library(taskdict_emulated_fixture OBJECT emulated_backend.cpp)
target_link_libraries(taskdict_emulated_fixture PUBLIC taskdict_test_support taskdict_emulated_cuda)
target_compile_options(taskdict_boundary_suite PRIVATE -O1)
set_target_properties(taskdict_boundary_suite PROPERTIES UNITY_BUILD ON)

taskdict_test(emulated FULL
  SOURCES emulator_test.cpp failure_test.cpp layer_test.cpp machine_test.cpp sample_kernels.cu
          traffic_test.cpp
  LIBRARIES taskdict_contract_suite taskdict_boundary_suite taskdict_emulated_fixture
            taskdict_pipeline)
taskdict_emulate(sample_kernels.cu)

if(TARGET taskdict_cuda)
  taskdict_test(gpu FULL
    SOURCES gpu_backend.cpp large_test.cpp
    LIBRARIES taskdict_contract_suite taskdict_boundary_suite)
  add_dependencies(gpu_tests taskdict_cuda)
  add_test(NAME cuda.PtxOfTheSolversGivesOptimalCodes
    COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/instructions/count.py
            ${TASKDICT_PROVEN_NVCC})
  set_tests_properties(cuda.PtxOfTheSolversGivesOptimalCodes PROPERTIES SKIP_RETURN_CODE 77)
endif()

add_test(NAME cuda.CompilesWithTheOldestToolkit
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oldest_toolkit.sh ${PROJECT_BINARY_DIR})
set_tests_properties(cuda.CompilesWithTheOldestToolkit PROPERTIES SKIP_RETURN_CODE 77)

include(Mutants.cmake)
