taskdict_library(devices
  SOURCES devices.cpp self_check.cpp
  PUBLIC taskdict_cpu
  PRIVATE taskdict_shapes ${CMAKE_DL_LIBS})
