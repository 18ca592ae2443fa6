find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(taskdict_test_support STATIC support/support.cpp)
target_include_directories(taskdict_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(taskdict_test_support PUBLIC taskdict_core GTest::gmock rapidcheck)

add_subdirectory(contract)
add_subdirectory(cpu)
add_subdirectory(files)
add_subdirectory(geometry)
add_subdirectory(perturbation)
add_subdirectory(features)
add_subdirectory(preprocessing)
add_subdirectory(prediction)
add_subdirectory(attributes)
add_subdirectory(baselines)
add_subdirectory(search)
add_subdirectory(report)
add_subdirectory(cuda)
add_subdirectory(engine)
add_subdirectory(mpi)
add_subdirectory(fuzz)
add_subdirectory(package)

taskdict_test(host
  SOURCES config/config_test.cpp config/saved_config_test.cpp
          core/bytes_test.cpp core/parallel_test.cpp core/random_test.cpp
          devices/devices_test.cpp evaluation/optimality_test.cpp evaluation/retrieval_test.cpp
          evaluation/splits_test.cpp protocols/shape_protocol_test.cpp shapes/learners_test.cpp
          shapes/loading_test.cpp shapes/model_file_test.cpp shapes/sampling_test.cpp
          shapes/learnt_parts_test.cpp shapes/ranks_test.cpp shapes/resuming_test.cpp
          shapes/triplets_test.cpp
  LIBRARIES taskdict_experiments taskdict_devices taskdict_files)
target_compile_definitions(host_tests PRIVATE TASKDICT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

taskdict_test(cli
  SOURCES cli/accuracy_test.cpp cli/feature_experiments_test.cpp
          cli/features_test.cpp cli/ambiguity_test.cpp cli/learning_test.cpp cli/perturb_test.cpp
          cli/shape_experiments_test.cpp cli/tools_test.cpp cli/reproduce_test.cpp cli/usage_test.cpp
          cli/scans_test.cpp cli/search_test.cpp
          cli/earlier_results_test.cpp cli/interruption_test.cpp stored/stored_test.cpp
  LIBRARIES taskdict_files nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE
  TASKDICT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TASKDICT_PROGRAM="$<TARGET_FILE:taskdict>")
add_dependencies(cli_tests taskdict)
if(TARGET taskdict_mpi)
  target_sources(cli_tests PRIVATE cli/cluster_test.cpp)
endif()

# Every row of the benchmark at a tiny size. It fails on a wrong answer, and never on a time.
set(figures ${CMAKE_CURRENT_BINARY_DIR}/figures)
add_test(NAME benchmark.Figures
  COMMAND taskdict figures --identities 2 --poses 2 --out ${figures} --overwrite)
add_test(NAME benchmark.RunsEveryRowBesideItsPeers
  COMMAND ${PROJECT_SOURCE_DIR}/experiments/benchmark.sh ${figures} --quick --threads 1)
set_tests_properties(benchmark.Figures PROPERTIES FIXTURES_SETUP figures)
set_tests_properties(benchmark.RunsEveryRowBesideItsPeers PROPERTIES
  FIXTURES_REQUIRED figures ENVIRONMENT TASKDICT_BUILD=${PROJECT_BINARY_DIR}
  FAIL_REGULAR_EXPRESSION "[|] (absent|differs) [|]")
