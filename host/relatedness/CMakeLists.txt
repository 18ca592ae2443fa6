taskdict_library(relatedness
  SOURCES
    by_classes.cpp by_equality.cpp by_pairs.cpp groups.cpp
    class_table.cpp hierarchy.cpp hierarchy_file.cpp neighbours.cpp pair_file.cpp sources.cpp
  PUBLIC taskdict_core
  PRIVATE taskdict_files)
