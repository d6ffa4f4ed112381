# Writes files into C as an array of BuiltinFile, so that the tdc binary needs nothing beside it.
#
#   cmake -D NAME=array -D ROOT=folder -D "FILES=a;b/c" -D OUTPUT=array.c -P embed.cmake
#
# A file with an absolute path is embedded as if it were in ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${ROOT}" OUTPUT_VARIABLE path)
  if(IS_ABSOLUTE "${file}")
    cmake_path(GET file FILENAME file)
  endif()
  file(READ "${path}" text)
  string(LENGTH "${text}" length)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "??" "?\\?" text "${text}") # trigraphs
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND entries "{\"${file}\",\n\"${text}\", ${length}},\n")
endforeach()
list(LENGTH FILES count)
file(WRITE "${OUTPUT}" "#include \"tdc/embedded.h\"\n\nstatic const BuiltinFile files[] = {\n${entries}};\n\n"
                       "const EmbeddedFolder ${NAME} = {files, ${count}};\n")
