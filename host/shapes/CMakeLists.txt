taskdict_library(shapes
  SOURCES batch.cpp fitting.cpp kmeans.cpp model.cpp sampler.cpp shape.cpp supervised.cpp
          triplets.cpp unsupervised.cpp
  PUBLIC taskdict_core taskdict_evaluation)
