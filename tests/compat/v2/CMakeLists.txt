# What 0.2 added, as a project that finds the installed package.
cmake_minimum_required(VERSION 3.25)
project(frameloom_consumer_v2 LANGUAGES C CXX)

find_package(frameloom 0.2 REQUIRED COMPONENTS c icc loaders video)
find_package(Vulkan REQUIRED)
enable_testing()

function(add_consumer source)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_consumer(interface.c frameloom::c Vulkan::Headers)
add_consumer(engine.cpp frameloom::vulkan Vulkan::Vulkan)
add_consumer(pictures.cpp frameloom::icc frameloom::loaders frameloom::video Vulkan::Vulkan)
