add_executable(fuzz)
taskdict_sources(fuzz .)
target_include_directories(fuzz PRIVATE ..)
target_link_libraries(fuzz PRIVATE taskdict_pipeline PkgConfig::matio ZLIB::ZLIB)
taskdict_warnings(fuzz)
target_compile_options(fuzz PRIVATE -O0)

add_test(NAME fuzz.ReadersAcceptOrRefuseEveryMutant COMMAND fuzz 1 500)
