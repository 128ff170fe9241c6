# Finds what pucksim::app links besides pucksim::core. Both the build and the installed package read this.
# Sets pucksim_app_libraries to the targets, and pucksim_app_missing to those of them that were not found.

# Defines pucksim::NAME for a library that comes with no CMake package.
function(pucksim_find_plain_library name header)
    find_library(PUCKSIM_${name}_LIBRARY ${name})
    find_path(PUCKSIM_${name}_INCLUDE_DIR ${header})
    if(PUCKSIM_${name}_LIBRARY AND PUCKSIM_${name}_INCLUDE_DIR AND NOT TARGET pucksim::${name})
        add_library(pucksim::${name} UNKNOWN IMPORTED)
        set_target_properties(pucksim::${name} PROPERTIES IMPORTED_LOCATION "${PUCKSIM_${name}_LIBRARY}"
                              INTERFACE_INCLUDE_DIRECTORIES "${PUCKSIM_${name}_INCLUDE_DIR}")
    endif()
endfunction()

set(pucksim_app_libraries SQLite::SQLite3 tomlplusplus::tomlplusplus pucksim::csv pucksim::edit Iconv::Iconv)
find_package(SQLite3 3.35 QUIET)
find_package(tomlplusplus CONFIG QUIET)
find_package(Iconv QUIET)
pucksim_find_plain_library(csv csv.h)
pucksim_find_plain_library(edit editline/readline.h)
if(pucksim_with_time_zones)
    list(APPEND pucksim_app_libraries pucksim::cctz)
    pucksim_find_plain_library(cctz cctz/time_zone.h)
endif()
if(pucksim_with_mpi)
    list(APPEND pucksim_app_libraries MPI::MPI_CXX)
    find_package(MPI QUIET COMPONENTS CXX)
endif()

set(pucksim_app_missing)
foreach(pucksim_library IN LISTS pucksim_app_libraries)
    if(NOT TARGET ${pucksim_library})
        string(REGEX REPLACE ".*::" "" pucksim_library ${pucksim_library})
        list(APPEND pucksim_app_missing ${pucksim_library})
    endif()
endforeach()
list(JOIN pucksim_app_missing ", " pucksim_app_missing)
