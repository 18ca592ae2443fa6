taskdict_test(search
  SOURCES hamming_test.cpp hash_test.cpp index_test.cpp real_test.cpp
  LIBRARIES taskdict_attributes taskdict_cpu taskdict_index taskdict_search taskdict_shape_files
            taskdict_shape_hash hwy::hwy)
