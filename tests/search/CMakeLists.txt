taskdict_test(search SOURCES hamming_test.cpp LIBRARIES taskdict_search hwy::hwy)
