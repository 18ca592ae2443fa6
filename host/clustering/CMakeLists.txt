taskdict_library(clustering SOURCES fitting.cpp kmeans.cpp PUBLIC taskdict_core)
