cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(adaptbot 999 QUIET)
if(adaptbot_FOUND)
  message(FATAL_ERROR "A release from the future was found")
endif()
find_package(adaptbot 0.1 REQUIRED)

add_compile_options(-Wall -Wextra -Wpedantic -Werror)
add_executable(shared main.cpp)
target_link_libraries(shared adaptbot::sim)
add_executable(static main.cpp)
target_link_libraries(static adaptbot::sim_static)
