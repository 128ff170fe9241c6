cmake_minimum_required(VERSION 3.22)
project(bank LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(pucksim GIT_REPOSITORY file:///path/to/pucksim GIT_TAG main)
set(PUCKSIM_APP OFF)  # Leave this out to have pucksim::app too.
FetchContent_MakeAvailable(pucksim)

add_executable(bank bank.cpp)
target_link_libraries(bank PRIVATE pucksim::core)
