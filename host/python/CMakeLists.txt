# taskdict._core, which binds the public library and sees nothing else of ours.
Python_add_library(taskdict_python MODULE WITH_SOABI module.cpp)
target_link_libraries(taskdict_python PRIVATE taskdict_api pybind11::headers)
target_compile_options(taskdict_python PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(taskdict_python PROPERTIES
  OUTPUT_NAME _core CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
taskdict_warnings(taskdict_python)
