# README.md says how to run these.
foreach(name IN ITEMS gltf ply)
  add_executable(fuzz_${name} model.c)
  target_compile_definitions(fuzz_${name} PRIVATE "EXTENSION=\".${name}\"")
  target_link_options(fuzz_${name} PRIVATE LINKER:--wrap=file_open,--wrap=file_read,--wrap=posix_spawn)
endforeach()
add_executable(fuzz_layout layout.c)
add_executable(fuzz_pack pack.c)

foreach(name IN ITEMS gltf ply layout pack)
  target_link_libraries(fuzz_${name} PRIVATE import)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
