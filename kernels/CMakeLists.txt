# Header-only: the contract, and the kernels that cuda/ instantiates.
add_library(taskdict_kernels INTERFACE)
target_include_directories(taskdict_kernels INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
