taskdict_test(engine SOURCES design_test.cpp experiment_test.cpp LIBRARIES taskdict_engine)
