taskdict_library(models
  SOURCES stored_model.cpp
  PUBLIC taskdict_settings
  PRIVATE taskdict_files nlohmann_json::nlohmann_json)
