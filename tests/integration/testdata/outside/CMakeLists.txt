cmake_minimum_required(VERSION 3.21)
project(sum LANGUAGES CXX)

enable_language(HIP)
add_executable(sum sum_test.hip)

find_package(hip REQUIRED)
add_executable(count count.cc)
target_link_libraries(count hip::host)
