taskdict_library(attributes
  SOURCES advice.cpp block.cpp dictionary.cpp encoder.cpp growth.cpp keys.cpp learner.cpp model.cpp
          model_file.cpp objective.cpp pace.cpp reuse.cpp samples.cpp snapshots.cpp unmixing.cpp
  PUBLIC taskdict_features taskdict_models taskdict_prediction taskdict_preprocessing
         taskdict_relatedness taskdict_evaluation)
