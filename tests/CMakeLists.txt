find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
# LIBLINEAR is the SVM's reference, and no part of the program.
find_library(LIBLINEAR linear REQUIRED)

add_library(taskdict_test_support STATIC)
taskdict_sources(taskdict_test_support support)
target_include_directories(taskdict_test_support PUBLIC .)
target_compile_definitions(taskdict_test_support PUBLIC TASKDICT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(taskdict_test_support PUBLIC taskdict_core GTest::gmock rapidcheck)
taskdict_optimise_lightly(taskdict_test_support)

add_custom_target(quick_tests)
add_custom_target(full_tests DEPENDS taskdict_api taskdict_benchmarks)

add_subdirectory(contract)

taskdict_test(core FOLDERS core)
taskdict_test(io FOLDERS io io/dataset LIBRARIES taskdict_io PkgConfig::matio ZLIB::ZLIB)
taskdict_test(backend FOLDERS backend LIBRARIES taskdict_contract_suite)
taskdict_test(geometry FOLDERS geometry LIBRARIES taskdict_datasets)
taskdict_test(search FOLDERS search LIBRARIES taskdict_learn)
taskdict_test(learn
  FOLDERS learn/attributes learn/dictionary learn/predict learn/preprocess learn/shapes
  LIBRARIES taskdict_learn ${LIBLINEAR})
taskdict_test(pipeline FOLDERS pipeline LIBRARIES taskdict_pipeline)
taskdict_test(experiments FOLDERS baselines report runner LIBRARIES taskdict_runner)

taskdict_test(cli FULL FOLDERS cli stored LIBRARIES taskdict_io)
target_compile_definitions(cli_tests PRIVATE TASKDICT_PROGRAM="$<TARGET_FILE:taskdict>")
add_dependencies(cli_tests taskdict)
if(NOT TARGET taskdict_mpi)
  set_source_files_properties(cli/cluster_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

add_test(NAME layout.IncludesGoOneWayAndTypeNamesAreUnique
  COMMAND python3 tests/layout/layout.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(layout.IncludesGoOneWayAndTypeNamesAreUnique PROPERTIES LABELS quick)

add_subdirectory(backend/mpi)
add_subdirectory(cuda)
add_subdirectory(fuzz)
add_subdirectory(package)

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
