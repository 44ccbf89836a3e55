# Adds `frameloom view` to frameloom_app.

pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_file(FRAMELOOM_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF
          DOC "The viewer's font; without it Dear ImGui's own is used")

file(GLOB viewer_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
target_sources(frameloom_app PRIVATE ${viewer_sources})
target_compile_definitions(frameloom_app PRIVATE FRAMELOOM_FONT="${FRAMELOOM_FONT}")
target_link_libraries(frameloom_app PRIVATE frameloom_host PkgConfig::imgui)
frameloom_add_shaders(frameloom_app ${CMAKE_CURRENT_LIST_DIR}/shaders)
