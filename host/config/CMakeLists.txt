# Apart from the rest, so that the fuzzer needs no learner.
taskdict_library(toml_text
  SOURCES toml_file.cpp toml_text.cpp
  PUBLIC taskdict_core tomlplusplus::tomlplusplus
  PRIVATE taskdict_files)

taskdict_library(config
  SOURCES config.cpp design.cpp design_toml.cpp feature_protocol.cpp installed.cpp
          shape_protocol.cpp toml.cpp toml_nodes.cpp
  PUBLIC taskdict_attributes taskdict_perturbation taskdict_shape_files
  PRIVATE taskdict_files taskdict_installation taskdict_toml_text)
target_compile_options(taskdict_config PRIVATE $<$<CONFIG:Release>:-O1>)
