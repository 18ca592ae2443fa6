# The installed library. Its sources are in taskdict::v1, where a name such as Matrix is the public
# one and taskdict::Matrix that of the core.
add_library(taskdict_api SHARED
  arguments.cpp attributes.cpp call.cpp coder.cpp codes.cpp configs.cpp meshes.cpp model.cpp
  retrieval.cpp shape_inputs.cpp shapes.cpp)
target_sources(taskdict_api PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
  include/taskdict/attributes.hpp include/taskdict/coding.hpp include/taskdict/context.hpp
  include/taskdict/matrix.hpp include/taskdict/model.hpp include/taskdict/retrieval.hpp
  include/taskdict/shapes.hpp include/taskdict/taskdict.hpp)
target_compile_features(taskdict_api INTERFACE cxx_std_20)
target_compile_definitions(taskdict_api PRIVATE TASKDICT_VERSION="${PROJECT_VERSION}")
target_compile_options(taskdict_api PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(taskdict_api PRIVATE
  taskdict_config taskdict_devices taskdict_files taskdict_shape_hash)
target_link_options(taskdict_api PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(taskdict_api PROPERTIES
  OUTPUT_NAME taskdict EXPORT_NAME taskdict
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
taskdict_warnings(taskdict_api)
