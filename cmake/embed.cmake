# Usage: cmake -DNAME=name -DINPUTS=file;... -DOUTPUT=file.c -P embed.cmake
# Writes the inputs, one after another, as a C string.
set(bytes "")
foreach(input IN LISTS INPUTS)
  file(READ ${input} hex HEX)
  string(APPEND bytes "${hex}")
endforeach()
string(REGEX REPLACE "(..)" "'\\\\x\\1',\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"report/embedded.h\"\nconst char ${NAME}[] = {\n${bytes}0};\n")
