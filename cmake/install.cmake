include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pucksim)

# Each library has its own export, so that a user of core need not have what app links.
install(TARGETS pucksim_core EXPORT pucksim_core)
install(EXPORT pucksim_core NAMESPACE pucksim:: DESTINATION ${package_folder})
if(PUCKSIM_APP)
    install(TARGETS pucksim_app EXPORT pucksim_app)
    install(EXPORT pucksim_app NAMESPACE pucksim:: DESTINATION ${package_folder})
    install(TARGETS pucksim_installed_command)
    install(FILES ${PROJECT_BINARY_DIR}/pucksim.vsix DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/pucksim)
    install(FILES cmake/app_libraries.cmake DESTINATION ${package_folder})
endif()

configure_package_config_file(cmake/pucksimConfig.cmake.in package/pucksimConfig.cmake
    INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/pucksimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/src/pucksim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY include/pucksim TYPE INCLUDE)
install(DIRECTORY src/debug/gdb/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/pucksim FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs samples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/pucksim
        PATTERN run EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/pucksim)
