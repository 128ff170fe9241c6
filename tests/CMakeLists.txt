find_package(doctest CONFIG REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# One program and one test for each layer's folder.
function(layer_tests library)
    foreach(layer IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
        if(sources)
            add_executable(${layer}_tests ${sources})
            target_link_libraries(${layer}_tests PRIVATE test_main ${library})
            add_test(NAME ${layer} COMMAND ${layer}_tests)
        endif()
    endforeach()
endfunction()

layer_tests(pucksim::core fiber stats random kernel model observe report)
layer_tests(pucksim::app input experiment app)

add_executable(pucksim_bench bench/models.cpp)
target_link_libraries(pucksim_bench PRIVATE pucksim::core)
add_executable(study programs/study.cpp)
target_link_libraries(study PRIVATE pucksim::app)
set_target_properties(study PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
