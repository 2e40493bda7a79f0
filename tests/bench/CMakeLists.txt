add_executable(bench_import import.c)
target_link_libraries(bench_import PRIVATE import "${ASSIMP_LIBRARY}")

add_executable(bench_floor peers/floor.c)
target_compile_definitions(bench_floor PRIVATE FLOOR_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers/floor.lua")
target_link_libraries(bench_floor PRIVATE glad PkgConfig::egl lua PkgConfig::libpng m)

add_executable(bench_overlay overlay.c)
target_compile_definitions(bench_overlay PRIVATE OVERLAY_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/scenes/overlay.lua")
target_link_libraries(bench_overlay PRIVATE app)
