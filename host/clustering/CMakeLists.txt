taskdict_library(clustering SOURCES fitting.cpp kmeans.cpp seeds.cpp PUBLIC taskdict_core)
