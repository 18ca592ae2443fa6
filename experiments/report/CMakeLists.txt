taskdict_library(report
  SOURCES document.cpp shape_pictures.cpp
  PUBLIC taskdict_shape_files
  PRIVATE taskdict_files)
target_include_directories(taskdict_report PUBLIC ${PROJECT_SOURCE_DIR}/experiments)
