# The emulator in tests/cuda compiles the same list, with or without a toolkit.
set(sources arrays.cpp bits.cu blas.cpp cholesky.cpp coding.cu coding_from_host.cu cuda_backend.cpp
            dictionary.cu draw_rows.cu elementary.cu gradient.cu network.cu pooling.cu ranking.cu
            staging.cpp stream.cpp)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(TASKDICT_CUDA_SOURCES ${sources} PARENT_SCOPE)

if(NOT TASKDICT_CUDA)
  message(STATUS "No CUDA back end: TASKDICT_CUDA is off")
  return()
endif()

include(Toolkit.cmake)
taskdict_find_nvcc(reason)
if(reason)
  message(STATUS "No CUDA back end: ${reason}")
  return()
endif()

# Code for sm_80 also runs on 8.6 to 8.9. The last entry adds its PTX, which the driver compiles for
# any later GPU on first use.
if(TASKDICT_EVERY_GPU)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
elseif(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75)
endif()
enable_language(CUDA)
# CMake learns nvcc's option for C++20 in version 3.25.2, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit REQUIRED)

add_library(taskdict_cuda MODULE ${sources})
target_link_libraries(taskdict_cuda
  PRIVATE taskdict_kernels CUDA::cudart_static CUDA::cublas CUDA::cusolver)
target_link_options(taskdict_cuda PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
# Clang's tools cannot read nvcc's commands, and take the emulator's for the same files.
set_target_properties(taskdict_cuda PROPERTIES
  CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden CUDA_RUNTIME_LIBRARY Static
  EXPORT_COMPILE_COMMANDS OFF)
taskdict_warnings(taskdict_cuda)

# Kernels call the constexpr members of MatrixView, and warning 554 overlooks the constraint on its
# conversion. Line numbers are for compute-sanitizer.
set(flags --expt-relaxed-constexpr --diag-suppress=554 -lineinfo
          -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
if(TASKDICT_WERROR)
  list(APPEND flags --Werror=all-warnings -Xptxas=--warning-as-error)
endif()
target_compile_options(taskdict_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
