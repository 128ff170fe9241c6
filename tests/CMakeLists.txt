find_package(doctest CONFIG REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(CMAKE_UNITY_BUILD OFF)  # Test files are free to use the same names.

# First, so that the benchmarks are built as a user's program would be.
add_subdirectory(bench)

# From here on the time to build matters more than the time to run.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld PUCKSIM_HAVE_LLD)
if(PUCKSIM_HAVE_LLD AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    add_link_options(-fuse-ld=lld)
endif()

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(test_main PRIVATE -O0 -g1)

option(PUCKSIM_QUICK_TESTS "Compile the layers' tests and the samples without optimisation" OFF)

# share_headers(TARGET GROUP HEADER...): the first target of a group compiles the headers for the rest.
function(share_headers target group)
    get_property(first GLOBAL PROPERTY pucksim_first_of_${group})
    if(first)
        target_precompile_headers(${target} REUSE_FROM ${first})
    else()
        target_precompile_headers(${target} PRIVATE ${ARGN})
        set_property(GLOBAL PROPERTY pucksim_first_of_${group} ${target})
    endif()
endfunction()

# The coverage of intervals takes thousands of studies, which would be minutes without optimisation.
if(PUCKSIM_QUICK_TESTS OR CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(left_out --test-suite-exclude=coverage)
endif()
if(NOT PUCKSIM_TIME_ZONES)
    list(APPEND left_out "--test-case-exclude=*named time zone*")
endif()

# One program and one test for each layer's folder.
add_custom_target(layer_tests)
function(add_layer_tests library)
    add_custom_target(${library}_library_tests)
    add_dependencies(layer_tests ${library}_library_tests)
    foreach(layer IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
        if(sources)
            add_executable(${layer}_tests ${sources})
            # ThreadSanitizer builds only the tests of experiments, and is spared the app library.
            target_link_libraries(${layer}_tests PRIVATE test_main
                                  pucksim::$<IF:$<STREQUAL:${layer},experiment>,core,${library}>)
            share_headers(${layer}_tests tests <doctest/doctest.h> <fmt/format.h> <pucksim/pucksim.hpp>)
            if(PUCKSIM_QUICK_TESTS)
                target_compile_options(${layer}_tests PRIVATE -O0)
            else()
                target_compile_options(${layer}_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1 -g1>)
            endif()
            add_dependencies(${library}_library_tests ${layer}_tests)
            add_test(NAME ${layer} COMMAND ${layer}_tests ${left_out})
            set_tests_properties(${layer} PROPERTIES LABELS "layer;${library}" TIMEOUT 600)
        endif()
    endforeach()
endfunction()
add_layer_tests(core text dates platform stats random kernel model flow random_models)
add_layer_tests(app input fit experiment search observe debug report html app)
# For ThreadSanitizer, under which the many forks of the other cases would take minutes.
add_test(NAME threads COMMAND experiment_tests ${left_out} "--test-case=*thread*,*come back whole*,*hook*,*precision*")
set_tests_properties(threads PROPERTIES LABELS threads TIMEOUT 600)

add_executable(fingerprints ports/fingerprints.cpp)
target_link_libraries(fingerprints PRIVATE pucksim::core)
target_compile_options(fingerprints PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2 -g1>)

if(CMAKE_CROSSCOMPILING_EMULATOR)
    add_executable(suspended ports/suspended.cpp)
    target_link_libraries(suspended PRIVATE pucksim::core)
    target_compile_options(suspended PRIVATE -O0 -g)
    add_dependencies(core_library_tests suspended)
    add_test(NAME suspended_stacks COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/ports/suspended_stacks.py
             $<TARGET_FILE:suspended> ${CMAKE_CROSSCOMPILING_EMULATOR})
    set_tests_properties(suspended_stacks PROPERTIES LABELS core TIMEOUT 600)
endif()

# Each sample runs with its defaults, which is how the sanitizers see it. The search has the least budget.
get_directory_property(samples DIRECTORY ../samples BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM samples pucksim_samples)
foreach(sample IN LISTS samples)
    add_test(NAME sample.${sample} COMMAND ${sample} $<$<STREQUAL:${sample},cheapest_roster>:20> COMMAND_EXPAND_LISTS)
    set_tests_properties(sample.${sample} PROPERTIES LABELS sample TIMEOUT 600)
    if(PUCKSIM_QUICK_TESTS)
        target_compile_options(${sample} PRIVATE -O0)
    endif()
    share_headers(${sample} samples <pucksim/app.hpp>)
endforeach()

# Programs for the Python tests to drive, and to debug.
file(GLOB sources CONFIGURE_DEPENDS programs/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(program_${name} ${source})
    target_link_libraries(program_${name} PRIVATE pucksim::app)
    target_compile_options(program_${name} PRIVATE -O0 -g)
    share_headers(program_${name} programs <pucksim/app.hpp>)
    set_target_properties(program_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY programs)
endforeach()

# FOLDER/test_NAME.py is the test FOLDER.NAME.
set(python_environment PUCKSIM_BUILD=${PROJECT_BINARY_DIR} PUCKSIM_SOURCE=${PROJECT_SOURCE_DIR}
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support PYTHONDONTWRITEBYTECODE=1 PUCKSIM_MPI=$<$<BOOL:${PUCKSIM_MPI}>:1>)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script PARENT_PATH folder)
    cmake_path(GET script STEM module)
    string(REGEX REPLACE "^test_" "${folder}." name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${python_environment}" TIMEOUT 1200)
endforeach()
set_tests_properties(package.install PROPERTIES RESOURCE_LOCK build_folder)
set_tests_properties(package.fetch_content PROPERTIES COST 100)  # The longest, so it starts first.

add_subdirectory(compile)
add_subdirectory(docs)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_subdirectory(fuzz)
endif()
