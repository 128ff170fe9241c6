# Tests of what compiles and what does not. Each builds a target, so they take turns.
function(add_compile_test name)
    add_library(compile_${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
    target_link_libraries(compile_${name} PRIVATE pucksim::core)
    target_compile_options(compile_${name} PRIVATE -O0 -g0)
    add_test(NAME compile.${name}
             COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --config $<CONFIG> --target compile_${name})
    set_tests_properties(compile.${name} PROPERTIES RESOURCE_LOCK build_folder ENVIRONMENT LC_ALL=C)
endfunction()

set(include_folder ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_folder} ${include_folder}/*.hpp)
list(FILTER headers EXCLUDE REGEX "/(detail|platform)/")  # Users do not include these.
set(sources)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
add_compile_test(headers_alone ${sources})

add_compile_test(posix_names posix_names.cpp)

# Each file's first line gives the message, which must be the only error.
file(GLOB sources CONFIGURE_DEPENDS rejected/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    file(STRINGS ${source} first_line LIMIT_COUNT 1)
    string(REPLACE "// Error: " "" message "${first_line}")
    add_compile_test(${name} ${source})
    set_tests_properties(compile.${name} PROPERTIES
        PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*${message}" FAIL_REGULAR_EXPRESSION "error: .*error: ")
endforeach()
