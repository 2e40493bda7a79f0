add_executable(bench_import import.c)
target_link_libraries(bench_import PRIVATE import "${ASSIMP_LIBRARY}")
