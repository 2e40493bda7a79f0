cmake_minimum_required(VERSION 3.21)
project(vaolab VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A live lab for vertex data, scripted in Lua")

option(VAOLAB_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VAOLAB_WERROR "Treat compiler warnings as errors" OFF)
option(VAOLAB_TESTS "Build the tests" OFF)
option(VAOLAB_FUZZ "Build the libFuzzer targets, with clang" OFF)
option(VAOLAB_BENCH "Build the benchmark programs" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Lua aligns userdata to 8 bytes only, which crashes cglm's aligned types.
add_compile_definitions(_GNU_SOURCE CGLM_ALL_UNALIGNED VAOLAB_VERSION="${PROJECT_VERSION}")
add_compile_options(-fno-math-errno -fno-plt "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
if(VAOLAB_SANITIZE)
  add_compile_definitions(VAOLAB_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined,float-cast-overflow)
endif()
add_compile_options($<$<BOOL:${VAOLAB_FUZZ}>:-fsanitize=fuzzer-no-link>)
set(warnings -Wall -Wextra -Wshadow -Wconversion -Wvla
  $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
  $<$<BOOL:${VAOLAB_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
foreach(package IN ITEMS cglm draco egl glfw3 jansson libpng libxxhash lua5.4 stb)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

# Linked statically where there is an archive, Lua reads a table of vertices a fifth faster. Programs then export its
# functions, for the C modules that scripts require.
list(GET lua5.4_LIBRARIES 0 lua_name)
find_library(LUA_LIBRARY NAMES lib${lua_name}.a ${lua_name} HINTS ${lua5.4_LIBRARY_DIRS} REQUIRED)
add_library(lua INTERFACE)
target_include_directories(lua SYSTEM INTERFACE ${lua5.4_INCLUDE_DIRS})
target_link_libraries(lua INTERFACE "${LUA_LIBRARY}" m ${CMAKE_DL_LIBS})
target_link_options(lua INTERFACE "LINKER:--export-dynamic-symbol=lua*")

# The loader knows 3.3 core and these extensions only, so a call to anything newer does not compile.
find_program(GLAD_PROGRAM glad REQUIRED)
set(glad_folder "${PROJECT_BINARY_DIR}/glad")
add_custom_command(OUTPUT "${glad_folder}/src/gl.c" "${glad_folder}/include/glad/gl.h"
  COMMAND "${GLAD_PROGRAM}" --quiet --reproducible --api gl:core=3.3 --extensions GL_ARB_robustness
    --out-path "${glad_folder}" c
  VERBATIM)
add_library(glad STATIC "${glad_folder}/src/gl.c")
target_include_directories(glad SYSTEM PUBLIC "${glad_folder}/include")

include(cmake/Embed.cmake)
file(GLOB_RECURSE embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS lua/* assets/shaders/*)
list(TRANSFORM embedded REPLACE "^.+$" "\\0=${PROJECT_SOURCE_DIR}/\\0")
find_path(FONT_FOLDER DejaVuSansMono.ttf PATH_SUFFIXES share/fonts/truetype/dejavu PATHS /usr REQUIRED)
embed_files("${PROJECT_BINARY_DIR}/embedded.c" ${embedded}
  "fonts/regular.ttf=${FONT_FOLDER}/DejaVuSansMono.ttf" "fonts/bold.ttf=${FONT_FOLDER}/DejaVuSansMono-Bold.ttf")

# Each folder of src/ is a library that sees those before it. Libraries in PRIVATE are for that folder alone.
set(previous_layer "")
macro(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "src/${name}/*.c")
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src)
  target_compile_options(${name} PRIVATE ${warnings})
  target_link_libraries(${name} PUBLIC ${previous_layer} ${ARGN})
  set(previous_layer ${name})
endmacro()

add_layer(base PkgConfig::jansson m)
target_sources(base PRIVATE "${PROJECT_BINARY_DIR}/embedded.c")
add_layer(data PRIVATE PkgConfig::libpng PkgConfig::stb "${MESHOPTIMIZER_LIBRARY}")
add_layer(import PRIVATE PkgConfig::cglm "${MESHOPTIMIZER_LIBRARY}")

# Only this child process links assimp and Draco, so that vaolab starts without them and outlives their crashes.
find_library(ASSIMP_LIBRARY assimp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS src/import/assimp/*.c src/import/assimp/*.cpp)
add_executable(vaolab-assimp ${sources} src/import/uri.c)
target_compile_options(vaolab-assimp PRIVATE ${warnings})
target_link_libraries(vaolab-assimp PRIVATE data PkgConfig::cglm PkgConfig::draco "${ASSIMP_LIBRARY}"
  "${MESHOPTIMIZER_LIBRARY}")
# assimp makes millions of small blocks, and this malloc saves it a sixth of its time. The sanitizers bring their own.
if(NOT VAOLAB_SANITIZE AND NOT VAOLAB_FUZZ)
  find_library(TCMALLOC_LIBRARY NAMES tcmalloc_minimal libtcmalloc_minimal.so.4 REQUIRED)
  target_link_libraries(vaolab-assimp PRIVATE "${TCMALLOC_LIBRARY}")
endif()
add_dependencies(import vaolab-assimp)

add_layer(platform PRIVATE PkgConfig::glfw3 PkgConfig::egl)
add_layer(gpu PRIVATE glad)
add_layer(scene)
add_layer(script PRIVATE lua)
add_layer(app)

add_executable(vaolab src/app/main.c)
target_compile_options(vaolab PRIVATE ${warnings})
target_link_libraries(vaolab PRIVATE app)

include(cmake/Install.cmake)

if(VAOLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(VAOLAB_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(VAOLAB_BENCH)
  add_subdirectory(tests/bench)
endif()
