# The examples of the manual. A change to a page extracts them again, and rebuilds those that differ.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} extract.py page.py)

foreach(page IN LISTS pages)
    cmake_path(GET page STEM page_name)
    add_test(NAME docs.${page_name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py
             ${page} ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(docs.${page_name} PROPERTIES ENVIRONMENT "${python_environment}")
endforeach()

execute_process(
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${CMAKE_CURRENT_BINARY_DIR} ${pages}
    OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET source STEM name)
    string(MAKE_C_IDENTIFIER docs/${folder} target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${folder})

    add_executable(${target} ${folder}/${name}.cpp)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
    # Messages name the file as they would for a reader who built it in its own folder.
    set_source_files_properties(${folder}/${name}.cpp PROPERTIES COMPILE_OPTIONS -fmacro-prefix-map=${folder}/=)
    target_compile_options(${target} PRIVATE -O0 -g1)
    foreach(header app pucksim)
        file(STRINGS ${folder}/${name}.cpp includes_it REGEX "^#include <pucksim/${header}.hpp>")
        if(includes_it)
            share_headers(${target} docs_${header} <pucksim/${header}.hpp>)
            break()
        endif()
    endforeach()
    file(STRINGS ${folder}/${name}.cpp uses_app REGEX "#include *[<\"]pucksim/(app|input)")
    if(uses_app)
        target_link_libraries(${target} PRIVATE pucksim::app)
    else()
        target_link_libraries(${target} PRIVATE pucksim::core)
    endif()
endforeach()
