taskdict_library(report
  SOURCES axis.cpp document.cpp gallery.cpp image.cpp marks.cpp pens.cpp plot.cpp raster.cpp
          table.cpp text.cpp view.cpp

          examples.cpp matches.cpp shape_pictures.cpp triplet.cpp
  PUBLIC taskdict_shape_files
  PRIVATE taskdict_files PNG::PNG)
target_include_directories(taskdict_report PUBLIC ${PROJECT_SOURCE_DIR}/experiments)
