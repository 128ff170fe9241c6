cmake_minimum_required(VERSION 3.22)
project(barbershop LANGUAGES CXX)

find_package(pucksim 0.1 REQUIRED COMPONENTS app)
add_executable(barbershop barbershop.cpp)
target_link_libraries(barbershop PRIVATE pucksim::app)
