# Fails if a file under SOURCE/FOLDER includes a header of a folder that is not in the list ALLOWED,
# whose entries are parted by commas. Touches STAMP otherwise.
string(REPLACE "," "|" allowed "${ALLOWED}")
file(GLOB_RECURSE files ${SOURCE}/${FOLDER}/*.?pp)
# A command's options belong to the program, and are checked with the folder above.
list(REMOVE_ITEM files ${SOURCE}/${FOLDER}/command_line.cpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^#include \".*/")
  list(FILTER lines EXCLUDE REGEX "^#include \"(${allowed})/")
  if(lines)
    message(FATAL_ERROR "${file} has ${lines}, but src/CMakeLists.txt does not let ${FOLDER} use that.")
  endif()
endforeach()
file(TOUCH ${STAMP})
