find_package(glm REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)

frameloom_add_program(example_minimal SOURCES minimal.cpp LIBRARIES frameloom::vulkan Vulkan::Vulkan)

if(MSVC)
    message(STATUS "The larger examples are left out: they read their options with getopt_long, which MSVC lacks.")
    return()
endif()
foreach(example deferred gpu_driven)
    file(GLOB sources CONFIGURE_DEPENDS ${example}/*.cpp common/*.cpp)
    frameloom_add_program(example_${example} SOURCES ${sources}
        LIBRARIES frameloom::effects frameloom::post frameloom_host glm::glm PNG::PNG)
    target_include_directories(example_${example} PRIVATE .)
    frameloom_add_shaders(example_${example} ${example}/shaders)
endforeach()
