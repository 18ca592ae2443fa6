taskdict_library(settings SOURCES nearest.cpp settings.cpp PUBLIC taskdict_core)
