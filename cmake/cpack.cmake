set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The pucksim maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "The pucksim command, static libraries, headers, files for CMake and pkg-config, and the manual.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_SOURCE_GENERATOR TGZ)
string(REGEX REPLACE "[][+.*?^$()|]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")  # The path may have "c++" in it.
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(build|\\.git)(/|$)" "/__pycache__/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_PACKAGE_NAME libpucksim-dev)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gdb)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# The libraries are static, so their users need the development packages of all that they link.
set(groups core)
if(PUCKSIM_APP)
    string(APPEND groups "|app")
    if(PUCKSIM_MPI)
        string(APPEND groups "|mpi")
    endif()
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/debian_packages.txt)
file(STRINGS cmake/debian_packages.txt lines REGEX "^(${groups}): ")
list(TRANSFORM lines REPLACE "^.*: " "")
# `pucksim run` calls the compiler that built the libraries.
get_filename_component(compiler ${CMAKE_CXX_COMPILER} NAME)
if(compiler MATCHES "^(g\\+\\+|clang)(\\+\\+)?(-[0-9]+)?$")
    list(APPEND lines ${CMAKE_MATCH_1}${CMAKE_MATCH_3})
else()
    list(APPEND lines g++)
endif()
string(REGEX REPLACE "[ ;]+" ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${lines}")

include(CPack)
