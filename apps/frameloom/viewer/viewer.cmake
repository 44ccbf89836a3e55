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
frameloom_add_shaders(frameloom_app ${CMAKE_CURRENT_LIST_DIR}/shaders)
