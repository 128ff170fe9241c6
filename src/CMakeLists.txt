function(pucksim_library name)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    # Static, because a call through a shared library's table costs as much as a tenth of an event.
    add_library(pucksim_${name} STATIC ${sources})
    add_library(pucksim::${name} ALIAS pucksim_${name})
    set_target_properties(pucksim_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    target_compile_options(pucksim_${name} PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3> -fno-semantic-interposition
        -fno-tree-slp-vectorize)  # Pairing the links of a list in vector registers stalls on the stores before.
endfunction()

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Threads REQUIRED)

pucksim_library(core text fiber stats random kernel model experiment observe report)
target_include_directories(pucksim_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pucksim_core PUBLIC cxx_std_20)
target_link_libraries(pucksim_core PUBLIC Boost::context spdlog::spdlog fmt::fmt Threads::Threads)
target_compile_options(pucksim_core PUBLIC
    -fstack-clash-protection  # Without it, a large frame jumps the guard page and overwrites the next stack.
    -ffp-contract=off)        # Fused multiply-adds would change the results for a seed.

set(gdb_script ${CMAKE_CURRENT_SOURCE_DIR}/kernel/pucksim_gdb.py)
set_source_files_properties(kernel/drive.cpp PROPERTIES COMPILE_DEFINITIONS PUCKSIM_GDB_SCRIPT="${gdb_script}"
                                                        OBJECT_DEPENDS ${gdb_script})

if(PUCKSIM_APP)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
    option(PUCKSIM_MPI "Share studies out under mpirun" ${MPI_FOUND})
    include(${PROJECT_SOURCE_DIR}/cmake/app_libraries.cmake)
    find_package(CLI11 CONFIG REQUIRED)
    find_package(nlohmann_json CONFIG REQUIRED)
    pucksim_library(app input json debug app)
    target_link_libraries(pucksim_app PUBLIC pucksim_core
        PRIVATE ${pucksim_app_libraries} $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
    if(PUCKSIM_MPI)
        target_compile_definitions(pucksim_app PRIVATE PUCKSIM_WITH_MPI)
    endif()
endif()
