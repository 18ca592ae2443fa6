add_subdirectory(emulator)

taskdict_library(emulated_cuda
  ALONE ${TASKDICT_CUDA_SOURCES}
  PUBLIC taskdict_kernels taskdict_gpu_emulator)
target_include_directories(taskdict_emulated_cuda PUBLIC ${PROJECT_SOURCE_DIR}/cuda)
taskdict_emulate(${TASKDICT_CUDA_SOURCES})

# Tests of the kernels' own paths, for the emulator, the mutants and a GPU alike.
add_library(taskdict_boundary_suite OBJECT boundaries_test.cpp solver_checks.cpp)
target_link_libraries(taskdict_boundary_suite
  PUBLIC taskdict_assignment_problem taskdict_cpu taskdict_files)
add_library(taskdict_emulated_fixture OBJECT emulated_backend.cpp)
target_link_libraries(taskdict_emulated_fixture PUBLIC taskdict_test_support taskdict_emulated_cuda)
target_compile_options(taskdict_boundary_suite PRIVATE -O1)
set_target_properties(taskdict_boundary_suite PROPERTIES UNITY_BUILD ON)

taskdict_test(emulated
  SOURCES emulator_test.cpp failure_test.cpp machine_test.cpp sample_kernels.cu traffic_test.cpp
  LIBRARIES taskdict_contract_suite taskdict_boundary_suite taskdict_emulated_fixture)
target_compile_definitions(emulated_tests PRIVATE TASKDICT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
taskdict_emulate(sample_kernels.cu)

if(TARGET taskdict_cuda)
  taskdict_test(gpu
    SOURCES gpu_backend.cpp large_test.cpp
    LIBRARIES taskdict_contract_suite taskdict_boundary_suite taskdict_devices)
  add_dependencies(gpu_tests taskdict_cuda)
endif()

include(Mutants.cmake)
