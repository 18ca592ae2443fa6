cmake_minimum_required(VERSION 3.25)
project(taskdict VERSION 0.1.0 LANGUAGES C CXX)

option(TASKDICT_CUDA "Build the CUDA back end when a toolkit of version 12.0 or later is found" ON)
option(TASKDICT_MPI "Build the MPI module when MPI is found" ON)
option(TASKDICT_TESTS "Build the tests and the benchmarks" OFF)
option(TASKDICT_WERROR "Treat compiler warnings as errors" OFF)
option(TASKDICT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The programs look for the CUDA back end beside themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Libraries outside the system's folders, such as CUDA's, must still be found once installed.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/Targets.cmake)
if(TASKDICT_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()

include(cmake/Dependencies.cmake)

add_subdirectory(kernels)
add_subdirectory(cuda)
add_subdirectory(host)
add_subdirectory(experiments)
include(cmake/Install.cmake)
if(TASKDICT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
