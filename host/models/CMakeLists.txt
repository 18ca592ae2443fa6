taskdict_library(models
  SOURCES checkpoint_file.cpp container.cpp fingerprint.cpp stored_model.cpp
  PUBLIC taskdict_settings
  PRIVATE taskdict_files nlohmann_json::nlohmann_json PkgConfig::xxhash)
