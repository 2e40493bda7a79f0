pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Mesa's shader cache would hide a warning on the second compile.
set(test_environment MESA_SHADER_CACHE_DISABLE=true "VAOLAB_SOURCE=${PROJECT_SOURCE_DIR}")

# The importer looks for its child process beside the running program.
file(CREATE_LINK ../vaolab-assimp "${CMAKE_CURRENT_BINARY_DIR}/vaolab-assimp" SYMBOLIC)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${previous_layer} PkgConfig::cmocka)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES ENVIRONMENT "${test_environment}")
endforeach()
