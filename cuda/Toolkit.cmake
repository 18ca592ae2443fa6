# Sets CMAKE_CUDA_COMPILER to an nvcc that can build the back end, or <reason> to why there is none.
# enable_language(CUDA) would stop the whole build on a broken toolkit, so a probe goes first.
function(taskdict_find_nvcc reason)
  set(${reason} "" PARENT_SCOPE)
  if(NOT CMAKE_CUDA_COMPILER AND DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER $ENV{CUDACXX})
  endif()
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  else()
    find_program(nvcc nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH
                 PATHS /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
  endif()
  if(NOT nvcc)
    set(${reason} "nvcc is neither on the PATH nor in /usr/local/cuda" PARENT_SCOPE)
    return()
  endif()
  if(nvcc STREQUAL TASKDICT_PROVEN_NVCC)
    set(CMAKE_CUDA_COMPILER ${nvcc} PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS 12.0)
    set(${reason} "${nvcc} is not of version 12.0 or later" PARENT_SCOPE)
    return()
  endif()

  set(probe ${CMAKE_CURRENT_BINARY_DIR}/probe)
  file(WRITE ${probe}.cu [[
    #include <cublas_v2.h>
    #include <cusolverDn.h>
    #include <thrust/version.h>
    #include <string>
    __global__ void kernel() {}
    int main() { return cublasDestroy(nullptr) + cusolverDnDestroy(nullptr); }
  ]])
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  execute_process(COMMAND ${nvcc} ${host} -std=c++20 -arch=sm_75 ${probe}.cu
                          -lcublas -lcusolver -o ${probe}
                  RESULT_VARIABLE status OUTPUT_FILE ${probe}.log ERROR_FILE ${probe}.log)
  if(NOT status EQUAL 0)
    set(${reason} "${nvcc} cannot build with cuBLAS, cuSOLVER and Thrust; see ${probe}.log"
        PARENT_SCOPE)
    return()
  endif()
  set(TASKDICT_PROVEN_NVCC ${nvcc} CACHE INTERNAL "The nvcc that built the probe")
  set(CMAKE_CUDA_COMPILER ${nvcc} PARENT_SCOPE)
endfunction()
