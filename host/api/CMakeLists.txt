# The installed library.
add_library(taskdict_api SHARED)
taskdict_sources(taskdict_api .)
file(GLOB headers CONFIGURE_DEPENDS include/taskdict/*.hpp ../core/include/taskdict/*.hpp)
target_sources(taskdict_api PUBLIC FILE_SET HEADERS BASE_DIRS include ../core/include FILES ${headers})
target_compile_features(taskdict_api INTERFACE cxx_std_20)
target_link_libraries(taskdict_api
  PRIVATE taskdict_pipeline INTERFACE $<BUILD_INTERFACE:taskdict_kernels>)
target_link_options(taskdict_api PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(taskdict_api PROPERTIES
  OUTPUT_NAME taskdict EXPORT_NAME taskdict
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
taskdict_warnings(taskdict_api)
taskdict_optimise_lightly(taskdict_api)
