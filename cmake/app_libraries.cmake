# Finds what pucksim::app links besides pucksim::core. Both the build and the installed package read this.
# Sets pucksim_app_libraries to the targets, and pucksim_app_missing to those of them that were not found.
set(pucksim_app_libraries SQLite::SQLite3 tomlplusplus::tomlplusplus)
find_package(SQLite3 3.35 QUIET)
find_package(tomlplusplus CONFIG QUIET)

# These come with no CMake package.
foreach(pucksim_header IN ITEMS csv.h magic.h histedit.h)
    string(REGEX REPLACE "^hist|[.]h$" "" pucksim_library ${pucksim_header})
    list(APPEND pucksim_app_libraries pucksim::${pucksim_library})
    find_library(PUCKSIM_${pucksim_library}_LIBRARY ${pucksim_library})
    find_path(PUCKSIM_${pucksim_library}_INCLUDE_DIR ${pucksim_header})
    if(PUCKSIM_${pucksim_library}_LIBRARY AND PUCKSIM_${pucksim_library}_INCLUDE_DIR
       AND NOT TARGET pucksim::${pucksim_library})
        add_library(pucksim::${pucksim_library} UNKNOWN IMPORTED)
        set_target_properties(pucksim::${pucksim_library} PROPERTIES
            IMPORTED_LOCATION "${PUCKSIM_${pucksim_library}_LIBRARY}"
            INTERFACE_INCLUDE_DIRECTORIES "${PUCKSIM_${pucksim_library}_INCLUDE_DIR}")
    endif()
endforeach()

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
