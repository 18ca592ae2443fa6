find_package(PNG REQUIRED)

taskdict_library(report
  SOURCES axis.cpp document.cpp gallery.cpp image.cpp marks.cpp pens.cpp plot.cpp raster.cpp
          table.cpp text.cpp view.cpp
  PUBLIC taskdict_core taskdict_shape_files
  ALONE shape_pictures.cpp
  PRIVATE taskdict_files PNG::PNG)
target_include_directories(taskdict_report PUBLIC ${PROJECT_SOURCE_DIR}/experiments)
