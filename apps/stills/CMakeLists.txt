# Still images, each format through its own library.

find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ImageLibraries REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(frameloom_stills STATIC ${sources})
frameloom_configure_target(frameloom_stills)
set_target_properties(frameloom_stills PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(frameloom_stills PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(frameloom_stills
    PUBLIC frameloom::video
    PRIVATE fmt::fmt ImageLibraries::ImageLibraries JPEG::JPEG OpenEXR::OpenEXR PNG::PNG TIFF::TIFF)
