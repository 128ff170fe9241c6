set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(pucksim_bench models.cpp)
target_link_libraries(pucksim_bench PRIVATE pucksim::core)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(systemc_)?models\\.cpp$")
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(pucksim_${name}_bench ${source})
    target_link_libraries(pucksim_${name}_bench PRIVATE pucksim::app)
endforeach()

find_library(PUCKSIM_SYSTEMC_LIBRARY systemc)
find_path(PUCKSIM_SYSTEMC_INCLUDE_DIR systemc.h)
if(PUCKSIM_SYSTEMC_LIBRARY AND PUCKSIM_SYSTEMC_INCLUDE_DIR)
    find_package(Boost CONFIG REQUIRED)
    add_executable(systemc_bench EXCLUDE_FROM_ALL systemc_models.cpp)
    target_include_directories(systemc_bench SYSTEM PRIVATE ${PUCKSIM_SYSTEMC_INCLUDE_DIR})
    target_link_libraries(systemc_bench PRIVATE ${PUCKSIM_SYSTEMC_LIBRARY} Boost::headers)
    target_compile_options(systemc_bench PRIVATE -O3)
    # SystemC links only with code of the standard that it was built with.
    set_target_properties(systemc_bench PROPERTIES CXX_STANDARD 17)
endif()
