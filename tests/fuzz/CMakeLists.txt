find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)

add_executable(fuzz formats.cpp main.cpp mutation.cpp)
target_link_libraries(fuzz PRIVATE taskdict_features taskdict_files taskdict_models
  taskdict_relatedness taskdict_toml_text PkgConfig::matio ZLIB::ZLIB)
taskdict_warnings(fuzz)
target_compile_options(fuzz PRIVATE -O0)
set_target_properties(fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_test(NAME fuzz.ReadersAcceptOrRefuseEveryMutant COMMAND fuzz 1 500)
