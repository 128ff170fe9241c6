# Builds the page's files and its libraries into one, which shell.cpp embeds.
find_program(PUCKSIM_ESBUILD esbuild)

# Under each prefix that CMake searches, in the places where distributions and npm put such packages.
string(REPLACE ":" ";" prefixes "$ENV{CMAKE_PREFIX_PATH}:$ENV{NODE_PATH}")
set(module_folders share/javascript share/nodejs lib/nodejs lib/node_modules node_modules)
function(pucksim_find_page_file variable)
    foreach(prefix ${CMAKE_PREFIX_PATH} ${prefixes} ${CMAKE_SYSTEM_PREFIX_PATH})
        find_file(${variable} NAMES ${ARGN} PATHS ${prefix} PATH_SUFFIXES ${module_folders} NO_DEFAULT_PATH)
    endforeach()
endfunction()
pucksim_find_page_file(PUCKSIM_CHART_JS chart.js/chart.min.js chart.js/dist/chart.min.js)
pucksim_find_page_file(PUCKSIM_DAGRE_JS dagre/dagre.min.js dagre/dist/dagre.min.js)

set(modules chart.js dagre graphlib lodash)  # dagre.min.js contains the last two.
set(debian_names libjs-chart.js node-dagre-layout node-graphlibrary node-lodash)
set(notices)
foreach(module debian_name IN ZIP_LISTS modules debian_names)
    pucksim_find_page_file(PUCKSIM_${module}_LICENCE ${module}/LICENSE ${module}/LICENSE.md
                           dagre/node_modules/${module}/LICENSE share/doc/${debian_name}/copyright)
    list(APPEND notices ${PUCKSIM_${module}_LICENCE})
endforeach()
set(PUCKSIM_HTML_NOTICES "" CACHE STRING "The licence files of the libraries in the page, if they are not found")
if(PUCKSIM_HTML_NOTICES)
    set(notices ${PUCKSIM_HTML_NOTICES})
endif()

set(page_missing)
foreach(file IN LISTS PUCKSIM_ESBUILD PUCKSIM_CHART_JS PUCKSIM_DAGRE_JS notices)
    if(NOT EXISTS ${file})
        list(APPEND page_missing ${file})
    endif()
endforeach()
if(EXISTS ${PUCKSIM_CHART_JS})
    file(READ ${PUCKSIM_CHART_JS} banner LIMIT 200)
    if(banner MATCHES "Chart.js v[^3]")
        list(APPEND page_missing "version 3 in place of ${PUCKSIM_CHART_JS}")
    endif()
endif()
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
            "-Dnotice_files=${notices}" -Dshell=${shell} -P ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake
    DEPENDS ${page_sources} ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake ${PUCKSIM_CHART_JS} ${PUCKSIM_DAGRE_JS})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/shell.cpp PROPERTIES OBJECT_DEPENDS ${shell}
    COMPILE_DEFINITIONS "PUCKSIM_PAGE=\"${shell}\";PUCKSIM_VERSION=\"${PROJECT_VERSION}\"")
