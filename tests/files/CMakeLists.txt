find_package(ZLIB REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)

taskdict_test(files
  SOURCES
    archive_test.cpp idx_test.cpp labels_test.cpp matlab_test.cpp matrix_file_test.cpp
    mesh_file_test.cpp npy_test.cpp obj_test.cpp off_test.cpp ply_test.cpp polygon_test.cpp
    mesh_spellings_test.cpp tosca_test.cpp
    shape_folder_test.cpp stl_test.cpp table_test.cpp text_matrix_test.cpp
    isolation_test.cpp libsvm_test.cpp limits_test.cpp vecs_test.cpp
  LIBRARIES taskdict_files PkgConfig::matio ZLIB::ZLIB)
