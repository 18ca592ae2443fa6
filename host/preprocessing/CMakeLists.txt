taskdict_library(preprocessing
  SOURCES columns.cpp embedding.cpp kernel.cpp normalisation.cpp preprocessor.cpp principal.cpp
          regression.cpp ridge_path.cpp selection.cpp symmetric.cpp validation.cpp
  PUBLIC taskdict_core
  PRIVATE PkgConfig::openblas)
