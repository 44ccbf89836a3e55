# Adds `frameloom view` to frameloom_app.

find_package(imgui REQUIRED)
find_file(FRAMELOOM_FONT NAMES DejaVuSans.ttf segoeui.ttf Verdana.ttf
          PATHS ${CMAKE_PREFIX_PATH} /usr/share/fonts $ENV{WINDIR}/Fonts /System/Library/Fonts/Supplemental
          PATH_SUFFIXES fonts truetype/dejavu dejavu dejavu-sans-fonts TTF
          DOC "The viewer's font; without it Dear ImGui's own is used")

file(GLOB viewer_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
target_sources(frameloom_app PRIVATE ${viewer_sources})
target_compile_definitions(frameloom_app PRIVATE FRAMELOOM_FONT="${FRAMELOOM_FONT}")
target_link_libraries(frameloom_app PRIVATE frameloom_host imgui::imgui)

# The window's shader is compiled at build time, with the text of the sRGB curve that the libraries' shaders have.
set(curve_header ${PROJECT_SOURCE_DIR}/src/core/srgb_glsl.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${curve_header})
file(READ ${curve_header} curve)
string(REGEX REPLACE ".*R\"\\((.*)\\)\".*" "\\1" curve "${curve}")
file(CONFIGURE OUTPUT srgb.glsl CONTENT "@curve@" @ONLY)
frameloom_add_shaders(frameloom_app ${CMAKE_CURRENT_LIST_DIR}/shaders ${CMAKE_CURRENT_BINARY_DIR}/srgb.glsl)
