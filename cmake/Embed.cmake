# embed_files(OUTPUT NAME=PATH...) writes a C file that holds the files as the table of src/base/embedded.h.
function(embed_files output)
  set(blobs "")
  set(rows "")
  set(paths "")
  set(index 0)
  foreach(pair IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.+)$" matched "${pair}")
    list(APPEND paths "${CMAKE_MATCH_2}")
    # A zero byte follows each file, so that text can be used in place.
    string(APPEND blobs
      "__asm__(\".pushsection .rodata\\nstart_${index}: .incbin \\\"${CMAKE_MATCH_2}\\\"\\n\"\n"
      "        \"end_${index}: .byte 0\\n.popsection\");\n"
      "extern const char start_${index}[], end_${index}[];\n")
    string(APPEND rows "    {\"${CMAKE_MATCH_1}\", start_${index}, end_${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(GENERATE OUTPUT "${output}" CONTENT
    "#include \"base/embedded.h\"\n${blobs}const EmbeddedFile embedded_files[] = {\n${rows}    {0, 0, 0},\n};\n")
  # Link-time optimisation cannot see into the assembler text.
  set_source_files_properties("${output}" PROPERTIES OBJECT_DEPENDS "${paths}" COMPILE_OPTIONS -fno-lto)
endfunction()
