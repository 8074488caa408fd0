cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(rocm_flash_attention ${WANTED} REQUIRED)

add_executable(main main.c)
target_link_libraries(main PRIVATE rocm_flash_attention::rocm_flash_attention)
