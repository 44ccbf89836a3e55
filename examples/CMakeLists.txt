find_package(glm REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)

frameloom_add_program(example_minimal SOURCES minimal.cpp LIBRARIES frameloom::vulkan Vulkan::Vulkan)

file(GLOB sources CONFIGURE_DEPENDS deferred/*.cpp)
frameloom_add_program(example_deferred SOURCES ${sources}
    LIBRARIES frameloom::effects frameloom::post frameloom_host glm::glm PNG::PNG)
frameloom_add_shaders(example_deferred deferred/shaders)
