# Run as a script by page.cmake: fills in page/page.html.
function(bundle variable entry)
    execute_process(COMMAND ${esbuild} ${entry} --bundle --minify --log-level=warning
        WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/page OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()
bundle(script main.js)
bundle(style page.css)

file(READ ${chart} chart_script)
file(READ ${dagre} dagre_script)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" libraries "${chart_script}\n;${dagre_script}")

foreach(file IN LISTS notice_files)
    file(READ ${file} notice)
    string(APPEND notices "${notice}\n\n")
endforeach()
string(REPLACE "&" "&amp;" notices "${notices}")
string(REPLACE "<" "&lt;" notices "${notices}")

file(READ ${CMAKE_CURRENT_LIST_DIR}/page/page.html template)
string(CONFIGURE "${template}" page @ONLY)
file(WRITE ${shell} "${page}")
