taskdict_library(shapes
  SOURCES bags.cpp batch.cpp encoder.cpp filters.cpp model.cpp parameter.cpp sampler.cpp shape.cpp
          steps.cpp supervised.cpp triplets.cpp unsupervised.cpp
  PUBLIC taskdict_clustering taskdict_evaluation)

# Apart from the learners, so that testing a back end needs no geometry.
taskdict_library(shape_files
  SOURCES advice.cpp description_file.cpp hash_file.cpp keys.cpp loading.cpp model_file.cpp
  PUBLIC taskdict_shapes taskdict_models taskdict_geometry
  PRIVATE taskdict_files)

# Apart likewise, since only the hash needs the attribute learner.
taskdict_library(shape_hash
  SOURCES hash.cpp hash_learner.cpp
  PUBLIC taskdict_shapes
  PRIVATE taskdict_attributes)
