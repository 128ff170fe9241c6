add_executable(pucksim_bench bench/models.cpp)
target_link_libraries(pucksim_bench PRIVATE pucksim::core)
