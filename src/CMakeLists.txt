# pucksim_library(NAME LAYER...)
function(pucksim_library name)
    # Static, because a call through a shared library's table costs as much as a tenth of an event.
    add_library(pucksim_${name} STATIC)
    add_library(pucksim::${name} ALIAS pucksim_${name})
    set_target_properties(pucksim_${name} PROPERTIES
        EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(layer IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
        target_sources(pucksim_${name} PRIVATE ${sources})
        # A layer is compiled as one file, which halves the time to build, so its file-local names must differ.
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${layer})
    endforeach()
    target_compile_options(pucksim_${name} PRIVATE
        $<$<OR:$<CONFIG:RelWithDebInfo>,$<CONFIG:>>:-O3>  # Also inside a project that sets no build type.
        -fno-semantic-interposition
        -fno-tree-slp-vectorize)  # Pairing the links of a list in vector registers stalls on the stores before.
endfunction()

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Threads REQUIRED)

pucksim_library(core text dates platform stats random kernel model flow experiment observe report)
target_include_directories(pucksim_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pucksim_core PUBLIC cxx_std_20)
target_link_libraries(pucksim_core PUBLIC Boost::context spdlog::spdlog fmt::fmt Threads::Threads)
target_compile_options(pucksim_core PUBLIC
    -fstack-clash-protection  # Without it, a large frame jumps the guard page and overwrites the next stack.
    -fno-plt                  # Saves a jump at each switch of stacks, where Boost is a shared library.
    -ffp-contract=off)        # Fused multiply-adds would change the results for a seed.

set(gdb_script ${CMAKE_CURRENT_SOURCE_DIR}/debug/gdb/pucksim_gdb.py)
set_source_files_properties(platform/debugging.cpp PROPERTIES COMPILE_DEFINITIONS PUCKSIM_GDB_SCRIPT="${gdb_script}"
                                                        OBJECT_DEPENDS ${gdb_script})

if(PUCKSIM_APP)
    set(MPI_CXX_SKIP_MPICXX ON)
    if(NOT DEFINED PUCKSIM_MPI)
        find_package(MPI QUIET COMPONENTS CXX)
    endif()
    option(PUCKSIM_MPI "Share studies out under mpirun" ${MPI_FOUND})
    option(PUCKSIM_TIME_ZONES "Find time zones by name, with cctz" ON)
    set(pucksim_with_mpi ${PUCKSIM_MPI})
    set(pucksim_with_time_zones ${PUCKSIM_TIME_ZONES})
    include(${PROJECT_SOURCE_DIR}/cmake/app_libraries.cmake)
    if(pucksim_app_missing)
        message(FATAL_ERROR "pucksim::app needs what was not found: ${pucksim_app_missing}. "
                            "Install that, or set PUCKSIM_APP=OFF to build only pucksim::core.")
    endif()
    find_package(CLI11 CONFIG REQUIRED)
    find_package(nlohmann_json CONFIG REQUIRED)
    find_package(Eigen3 CONFIG REQUIRED)

    pucksim_library(app input fit search debug html app)
    # Without optimisation, a search would spend a hundred times as long on choosing its runs.
    set_source_files_properties(search/cholesky.cpp search/surrogate.cpp PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Debug>:-O2>)
    include(html/page.cmake)
    target_link_libraries(pucksim_app PUBLIC pucksim_core PRIVATE ${pucksim_app_libraries}
        $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
        $<BUILD_INTERFACE:Eigen3::Eigen>)
    if(PUCKSIM_MPI)
        target_compile_definitions(pucksim_app PRIVATE PUCKSIM_WITH_MPI)
    endif()
    if(PUCKSIM_TIME_ZONES)
        target_compile_definitions(pucksim_app PRIVATE PUCKSIM_WITH_TIME_ZONES)
    endif()
    if(PROJECT_IS_TOP_LEVEL OR PUCKSIM_INSTALL)
        add_subdirectory(command)
        include(debug/vscode/extension.cmake)
    endif()
endif()

if(PUCKSIM_INSTALL)
    # Here, since the targets of the libraries that were found are known only in this folder.
    pucksim_plain_options(compile_options link_options pucksim_core ${pucksim_app_libraries})
    foreach(options compile_options link_options)
        list(TRANSFORM ${options} REPLACE " " "\\\\ ")
        list(JOIN ${options} " " ${options})
    endforeach()
    file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    set(archives -lpucksim_core)
    if(PUCKSIM_APP)
        string(PREPEND archives "-lpucksim_app ")
    endif()
    configure_file(${PROJECT_SOURCE_DIR}/cmake/pucksim.pc.in pucksim.pc @ONLY)
endif()
