cmake_minimum_required(VERSION 3.22)
project(bank LANGUAGES CXX)

find_package(pucksim 0.1 REQUIRED)
add_executable(bank bank.cpp)
target_link_libraries(bank PRIVATE pucksim::core)
