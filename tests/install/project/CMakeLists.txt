cmake_minimum_required(VERSION 4.4)
project(numbers C)

find_package(zcx REQUIRED)

add_library(number SHARED number.c)
add_executable(main main.c)
target_link_libraries(main PRIVATE number)
zcx_enable(number main)
