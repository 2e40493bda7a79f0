pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON_PROGRAM python3 REQUIRED)

set(vaolab "${PROJECT_BINARY_DIR}/vaolab")

function(add_isolated_test name)
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/isolate" ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "Ran 0 tests"
    ENVIRONMENT "VAOLAB=${vaolab};VAOLAB_SOURCE=${PROJECT_SOURCE_DIR};VAOLAB_SANITIZED=$<BOOL:${VAOLAB_SANITIZE}>")
endfunction()

# Lists the files that match, without their extension.
function(find_tests result)
  file(GLOB found RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${ARGN})
  list(TRANSFORM found REPLACE "\\.[a-z]+$" "")
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# The importer looks for its child process beside the running program.
file(CREATE_LINK ../vaolab-assimp "${CMAKE_CURRENT_BINARY_DIR}/vaolab-assimp" SYMBOLIC)

find_tests(tests unit/*_test.c)
foreach(test IN LISTS tests)
  get_filename_component(name ${test} NAME)
  add_executable(${name} ${test}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  # Optimising the tests' own code would take longer than running it.
  target_compile_options(${name} PRIVATE -O0 -Wall $<$<BOOL:${VAOLAB_WERROR}>:-Werror>)
  target_link_libraries(${name} PRIVATE ${previous_layer} PkgConfig::cmocka)
  add_isolated_test(${test} $<TARGET_FILE:${name}>)
endforeach()

set(run_scene_tests "${vaolab}" check --size 64x64 --script-timeout 0 scene/runner.lua --)
find_tests(tests scene/*_test.lua)
foreach(test IN LISTS tests)
  add_isolated_test(${test} ${run_scene_tests} ${test}.lua)
endforeach()

# softpipe is a second driver, and a native 3.3 one.
foreach(test IN ITEMS scene/formats_test scene/mesh_test scene/node_test scene/program_test)
  add_isolated_test(${test}/softpipe env GALLIUM_DRIVER=softpipe ${run_scene_tests} ${test}.lua)
endforeach()

find_tests(tests cli/*_test.py docs/*_test.py window/*_test.py)
foreach(test IN LISTS tests)
  add_isolated_test(${test} "${PYTHON_PROGRAM}" -m unittest ${test}.py)
endforeach()

find_tests(scripts ../scripts/*.lua)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME)
  # Processors round differently, which can move a few pixels on an edge.
  add_isolated_test(golden/${name} "${vaolab}" check --time 1 --max-pixels 20 --golden golden/${name}.png ${script}.lua)
endforeach()
