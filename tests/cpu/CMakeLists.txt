taskdict_test(cpu SOURCES cpu_backend_test.cpp learnt_parts_test.cpp regions_test.cpp
  LIBRARIES taskdict_contract_suite hwy::hwy)
