taskdict_library(datasets FOLDERS datasets PUBLIC taskdict_geometry)
taskdict_library(baselines FOLDERS baselines PUBLIC taskdict_pipeline)
taskdict_library(protocols FOLDERS protocols PUBLIC taskdict_pipeline)
taskdict_library(report FOLDERS report PUBLIC taskdict_pipeline PRIVATE PNG::PNG)
taskdict_library(runner FOLDERS runner PUBLIC taskdict_baselines taskdict_protocols taskdict_report)
foreach(library datasets baselines protocols report)
  target_include_directories(taskdict_${library} PUBLIC .)
endforeach()

target_sources(taskdict_api PRIVATE library/experiment.cpp)
target_link_libraries(taskdict_api PRIVATE taskdict_runner)

add_executable(taskdict)
taskdict_sources(taskdict cli)
target_link_libraries(taskdict PRIVATE taskdict_datasets taskdict_runner CLI11::CLI11)
taskdict_warnings(taskdict)
foreach(plugin taskdict_cuda taskdict_mpi)
  if(TARGET ${plugin})
    add_dependencies(taskdict ${plugin})
  endif()
endforeach()

add_executable(taskdict_benchmarks)
taskdict_sources(taskdict_benchmarks benchmarks/jobs)
target_link_libraries(taskdict_benchmarks PRIVATE taskdict_learn)
taskdict_warnings(taskdict_benchmarks)
set_target_properties(taskdict_benchmarks PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${TASKDICT_TESTS}>>)

taskdict_optimise_lightly(taskdict taskdict_benchmarks taskdict_protocols taskdict_runner)

# The examples are a project of their own. This target is for the linter.
add_library(taskdict_examples OBJECT EXCLUDE_FROM_ALL examples/attributes.cpp examples/shapes.cpp)
target_link_libraries(taskdict_examples PRIVATE taskdict_api)
