taskdict_library(preprocessing
  SOURCES bands.cpp columns.cpp embedding.cpp kernel.cpp normal_equations.cpp normalisation.cpp
          preprocessor.cpp principal.cpp projection.cpp regression.cpp ridge_path.cpp selection.cpp
          symmetric.cpp validation.cpp
  PUBLIC taskdict_core
  PRIVATE PkgConfig::openblas)
