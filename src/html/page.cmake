# Builds the page's files and its libraries into one, which shell.cpp embeds.
find_program(PUCKSIM_ESBUILD esbuild)
find_file(PUCKSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js)
find_file(PUCKSIM_DAGRE_JS dagre.min.js PATHS /usr/share/nodejs/dagre/dist)
set(notices libjs-chart.js node-dagre-layout node-graphlibrary node-lodash)  # dagre.min.js contains the last two.
list(TRANSFORM notices REPLACE ".+" "/usr/share/doc/\\0/copyright")
set(PUCKSIM_HTML_NOTICES "${notices}" CACHE STRING "The licence files of the libraries in the page")

set(page_missing)
foreach(file IN LISTS PUCKSIM_ESBUILD PUCKSIM_CHART_JS PUCKSIM_DAGRE_JS PUCKSIM_HTML_NOTICES)
    if(NOT EXISTS ${file})
        list(APPEND page_missing ${file})
    endif()
endforeach()
string(COMPARE EQUAL "${page_missing}" "" page_found)
option(PUCKSIM_HTML "Build in the page that --html writes" ${page_found})
if(NOT PUCKSIM_HTML)
    return()
elseif(page_missing)
    message(FATAL_ERROR "The page needs esbuild, Chart.js 3 and dagre, and these are missing: ${page_missing}. "
                        "Install them, or set PUCKSIM_HTML=OFF.")
endif()

set(shell ${CMAKE_CURRENT_BINARY_DIR}/page.html)
file(GLOB page_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/*)
add_custom_command(OUTPUT ${shell} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Desbuild=${PUCKSIM_ESBUILD} -Dchart=${PUCKSIM_CHART_JS} -Ddagre=${PUCKSIM_DAGRE_JS}
            "-Dnotice_files=${PUCKSIM_HTML_NOTICES}" -Dshell=${shell} -P ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake
    DEPENDS ${page_sources} ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake ${PUCKSIM_CHART_JS} ${PUCKSIM_DAGRE_JS})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/shell.cpp PROPERTIES OBJECT_DEPENDS ${shell}
    COMPILE_DEFINITIONS "PUCKSIM_PAGE=\"${shell}\";PUCKSIM_VERSION=\"${PROJECT_VERSION}\"")
