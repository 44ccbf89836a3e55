find_package(glm REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)

frameloom_add_program(example_minimal SOURCES minimal.cpp LIBRARIES frameloom::vulkan Vulkan::Vulkan)

if(MSVC)
    message(STATUS "example_deferred is left out: it reads its options with getopt_long, which MSVC lacks.")
    return()
endif()
file(GLOB sources CONFIGURE_DEPENDS deferred/*.cpp)
frameloom_add_program(example_deferred SOURCES ${sources}
    LIBRARIES frameloom::effects frameloom::post frameloom_host glm::glm PNG::PNG)
frameloom_add_shaders(example_deferred deferred/shaders)
