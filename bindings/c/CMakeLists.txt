# libframeloom: the C interface, with all the C++ inside it.

find_package(Vulkan REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(frameloom_c SHARED ${sources})
add_library(frameloom::c ALIAS frameloom_c)
frameloom_configure_target(frameloom_c)
target_include_directories(frameloom_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(frameloom_c PRIVATE
    "FRAMELOOM_PROJECT_VERSION=FRAMELOOM_MAKE_VERSION(${PROJECT_VERSION_MAJOR},${PROJECT_VERSION_MINOR},${PROJECT_VERSION_PATCH})")
target_link_libraries(frameloom_c
    PRIVATE frameloom::effects frameloom::inspect frameloom::loaders frameloom::video frameloom_stills Vulkan::Vulkan)
set_target_properties(frameloom_c PROPERTIES OUTPUT_NAME frameloom EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib INTERFACE_COMPILE_FEATURES ""
                      WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(APPLE)
    target_link_options(frameloom_c PRIVATE LINKER:-exported_symbol,_frameloom_*)
elseif(NOT WIN32)
    # It is never unloaded, since the GLSL compiler's tables last until the process ends.
    target_link_options(frameloom_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
    set_property(TARGET frameloom_c PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
