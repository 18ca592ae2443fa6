taskdict_library(installation SOURCES installation.cpp PUBLIC taskdict_core PRIVATE ${CMAKE_DL_LIBS})

taskdict_library(devices
  SOURCES devices.cpp self_check.cpp
  PUBLIC taskdict_cpu taskdict_installation
  PRIVATE taskdict_shapes ${CMAKE_DL_LIBS})
