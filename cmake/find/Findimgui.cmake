# imgui::imgui, from the package that conda-forge and vcpkg add to Dear ImGui. On Debian it is made here.

find_package(imgui CONFIG QUIET)
if(TARGET imgui::imgui)
    set(imgui_FOUND TRUE)
    return()
endif()

find_path(imgui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(imgui_LIBRARY imgui)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(imgui REQUIRED_VARS imgui_LIBRARY imgui_INCLUDE_DIR
    REASON_FAILURE_MESSAGE "The viewer needs Dear ImGui. -DFRAMELOOM_WINDOW=OFF builds without it.")
if(imgui_FOUND)
    add_library(imgui::imgui INTERFACE IMPORTED)
    target_include_directories(imgui::imgui INTERFACE ${imgui_INCLUDE_DIR})
    target_link_libraries(imgui::imgui INTERFACE ${imgui_LIBRARY})
    # Debian takes ImGui's copy of stb out of it.
    find_library(imgui_STB_LIBRARY stb)
    if(imgui_STB_LIBRARY)
        target_link_libraries(imgui::imgui INTERFACE ${imgui_STB_LIBRARY})
    endif()
endif()
