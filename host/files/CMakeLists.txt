taskdict_library(files
  SOURCES
    archive_reader.cpp archive_writer.cpp file_lock.cpp gzip.cpp inflate.cpp isolation.cpp
    limits.cpp encoding.cpp number_reader.cpp scalar.cpp scanner.cpp table.cpp text.cpp
    mesh_builder.cpp mesh_file.cpp obj.cpp off.cpp ply.cpp ply_header.cpp polygon.cpp stl.cpp
    idx.cpp libsvm.cpp matrix_file.cpp matrix_source.cpp npy.cpp open_matrix.cpp text_matrix.cpp
    vecs.cpp
    matlab.cpp matlab_check.cpp matlab_file.cpp matlab_values.cpp
    matlab_mesh.cpp tosca.cpp
    cla.cpp label_table.cpp labels.cpp shape_files.cpp shape_folder.cpp
  PUBLIC taskdict_core
  PRIVATE PkgConfig::matio ZLIB::ZLIB)
target_compile_definitions(taskdict_files PRIVATE ZLIB_CONST)
