pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

taskdict_library(files
  SOURCES archive.cpp matrix_file.cpp matrix_source.cpp mesh_builder.cpp mesh_file.cpp npy.cpp obj.cpp off.cpp
          polygon.cpp scalar.cpp scanner.cpp text.cpp
  PUBLIC taskdict_core
  PRIVATE PkgConfig::minizip)
