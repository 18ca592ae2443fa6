add_subdirectory(report)

# The examples are a project of their own. This target is for the linter.
add_library(taskdict_examples OBJECT EXCLUDE_FROM_ALL examples/attributes.cpp examples/shapes.cpp)
target_link_libraries(taskdict_examples PRIVATE taskdict_api)

taskdict_library(experiments
  SOURCES protocols/attribute_examples.cpp protocols/attribute_methods.cpp
          protocols/attribute_scores.cpp protocols/attribute_splits.cpp
          protocols/attribute_fingerprint.cpp protocols/attribute_trials.cpp protocols/dealing.cpp
          protocols/shape_methods.cpp protocols/shape_search.cpp protocols/shape_specimens.cpp
          protocols/shape_splits.cpp
  PUBLIC taskdict_baselines taskdict_config taskdict_shape_hash
  PRIVATE taskdict_files)
target_include_directories(taskdict_experiments PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# No hot loop is in the engine or the program, and the JSON and command-line headers are slow to
# compile.
taskdict_library(engine
  SOURCES cli/console.cpp cli/model_output.cpp cli/outputs.cpp engine/experiment.cpp
          engine/findings.cpp engine/grid.cpp engine/presentation.cpp engine/record_json.cpp
          engine/result_folder.cpp engine/resuming.cpp engine/run_experiment.cpp
          engine/shared_checkpoint.cpp
  PUBLIC taskdict_experiments taskdict_devices taskdict_files taskdict_report
         nlohmann_json::nlohmann_json)
target_compile_definitions(taskdict_engine PUBLIC TASKDICT_VERSION="${PROJECT_VERSION}")
target_compile_options(taskdict_engine PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(taskdict
  cli/code.cpp cli/doctor.cpp cli/evaluate.cpp cli/inspect.cpp cli/main.cpp
  cli/usage.cpp
  cli/features/encode.cpp cli/features/predict.cpp cli/features/rows.cpp cli/features/run.cpp
  cli/features/advice.cpp cli/features/train.cpp
  cli/search/encoding.cpp cli/search/index.cpp cli/search/query.cpp
  cli/shapes/mesh_outputs.cpp cli/shapes/perturb.cpp
  cli/shapes/describe.cpp cli/shapes/encode.cpp cli/shapes/figures.cpp cli/shapes/inputs.cpp
  cli/shapes/collection.cpp cli/shapes/outcomes.cpp cli/shapes/run.cpp cli/shapes/train.cpp)
target_link_libraries(taskdict PRIVATE
  taskdict_cluster taskdict_engine taskdict_index taskdict_search CLI11::CLI11)
taskdict_warnings(taskdict)
target_compile_options(taskdict PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(taskdict PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(cli/usage.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TARGET taskdict_cuda)
  add_dependencies(taskdict taskdict_cuda)
endif()
if(TARGET taskdict_mpi)
  add_dependencies(taskdict taskdict_mpi)
endif()

add_executable(taskdict_benchmarks
  benchmarks/jobs/binary_jobs.cpp benchmarks/jobs/job.cpp benchmarks/jobs/machine_jobs.cpp
  benchmarks/jobs/main.cpp benchmarks/jobs/shape_jobs.cpp)
target_link_libraries(taskdict_benchmarks PRIVATE
  taskdict_attributes taskdict_devices taskdict_files taskdict_geometry taskdict_search
  taskdict_shapes PkgConfig::openblas)
taskdict_warnings(taskdict_benchmarks)
target_compile_options(taskdict_benchmarks PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(taskdict_benchmarks PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXCLUDE_FROM_ALL $<NOT:$<BOOL:${TASKDICT_TESTS}>>)
