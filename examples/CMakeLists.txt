find_package(glm REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

frameloom_add_program(example_minimal SOURCES minimal.cpp LIBRARIES frameloom::vulkan Vulkan::Vulkan)

file(GLOB sources CONFIGURE_DEPENDS deferred/*.cpp)
frameloom_add_program(example_deferred SOURCES ${sources}
    LIBRARIES frameloom::effects frameloom::post frameloom_host glm::glm PkgConfig::stb)
frameloom_add_shaders(example_deferred deferred/shaders)
