# What `cmake --install` and CPack ship. The program holds its own Lua, shaders and fonts, and runs from any prefix.
add_executable(vaolab-manual src/app/manual/main.c src/app/option_table.c)
target_compile_options(vaolab-manual PRIVATE ${warnings})
target_link_libraries(vaolab-manual PRIVATE base)
foreach(name IN ITEMS vaolab.1 vaolab.bash)
  set(template "${PROJECT_SOURCE_DIR}/src/app/manual/${name}.in")
  add_custom_command(OUTPUT ${name} COMMAND vaolab-manual "${template}" ${name}
    DEPENDS vaolab-manual "${template}" VERBATIM)
endforeach()
add_custom_command(OUTPUT vaolab.1.gz COMMAND gzip -9 --no-name --keep --force vaolab.1 DEPENDS vaolab.1 VERBATIM)
add_custom_target(manual DEPENDS vaolab.1.gz vaolab.bash)
add_dependencies(vaolab manual)

# Not GNUInstallDirs: vaolab looks for its child process at this fixed place.
install(TARGETS vaolab DESTINATION bin)
install(TARGETS vaolab-assimp DESTINATION libexec/vaolab)
install(FILES "${PROJECT_BINARY_DIR}/vaolab.1.gz" DESTINATION share/man/man1)
install(FILES "${PROJECT_BINARY_DIR}/vaolab.bash" DESTINATION share/bash-completion/completions RENAME vaolab)
install(DIRECTORY scripts assets DESTINATION share/vaolab)
file(GLOB documents README.md CHANGELOG.md)
install(FILES ${documents} DESTINATION share/doc/vaolab)
install(DIRECTORY docs DESTINATION share/doc/vaolab)
# The licences of what is inside the program must travel with it.
foreach(package IN ITEMS fonts-dejavu-core liblua5.4-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/vaolab RENAME copyright.${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The vaolab project")
set(CPACK_PACKAGE_FILE_NAME "vaolab-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "A Lua script describes vertex layouts, meshes and a scene, and plain GLSL shades it.
Every save shows at once, and every mistake is named.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# GLFW and EGL load these at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri")
include(CPack)
