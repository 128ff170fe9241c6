# The `pucksim` program. It is linked twice: for the build folder, and with relative paths for installing.
add_library(pucksim_command_code OBJECT main.cpp debug.cpp model_build.cpp build_inputs.cpp)
target_link_libraries(pucksim_command_code PUBLIC pucksim_core)
target_include_directories(pucksim_command_code PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

function(pucksim_command target folder headers scripts archives)
    pucksim_plain_options(compile_options link_options pucksim_core ${pucksim_app_libraries})
    set(compiler ${CMAKE_CXX_COMPILER})
    foreach(words compiler headers scripts archives compile_options link_options)
        list(TRANSFORM ${words} REPLACE ".+" "R\"word(\\0)word\"")
        list(JOIN ${words} ", " ${words})
    endforeach()
    file(READ installation.cpp.in text)
    string(CONFIGURE "${text}" text @ONLY)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_$<CONFIG>.cpp)
    file(GENERATE OUTPUT ${source} CONTENT "${text}")

    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE pucksim_command_code)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME pucksim RUNTIME_OUTPUT_DIRECTORY ${folder} INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(${target} pucksim_app)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS installation.cpp.in)

pucksim_command(pucksim_command ${PROJECT_BINARY_DIR}/bin ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src/debug/gdb
                "$<TARGET_FILE:pucksim_app>;$<TARGET_FILE:pucksim_core>")
if(PUCKSIM_INSTALL)
    file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    file(RELATIVE_PATH lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH scripts ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATAROOTDIR}/pucksim)
    pucksim_command(pucksim_installed_command ${CMAKE_CURRENT_BINARY_DIR} ${headers} ${scripts}
                    "${lib}/$<TARGET_FILE_NAME:pucksim_app>;${lib}/$<TARGET_FILE_NAME:pucksim_core>")
endif()

# `pucksim fit` reads tables, and so needs the app library. CLI11 takes long to optimise, and gains nothing by it.
target_sources(pucksim_command_code PRIVATE fit.cpp fit_file.cpp fit_page.cpp fit_request.cpp)
target_link_libraries(pucksim_command_code PUBLIC pucksim_app PRIVATE CLI11::CLI11)
set_source_files_properties(fit.cpp fit_page.cpp fit_request.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g1")
