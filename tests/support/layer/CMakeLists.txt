# The Vulkan layer behind support/pose.hpp, with its manifest beside it.
add_library(pose_layer MODULE layer.cpp poses.cpp)
frameloom_configure_target(pose_layer)
target_include_directories(pose_layer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pose_layer PRIVATE Vulkan::Headers)
file(GENERATE OUTPUT $<TARGET_FILE_DIR:pose_layer>/pose_layer.json CONTENT [[{
    "file_format_version": "1.1.0",
    "layer": {
        "name": "VK_LAYER_FRAMELOOM_pose",
        "type": "GLOBAL",
        "library_path": "./$<TARGET_FILE_NAME:pose_layer>",
        "api_version": "1.3.0",
        "implementation_version": "1",
        "description": "Poses as a device that offers less",
        "functions": {"vkNegotiateLoaderLayerInterfaceVersion": "frameloom_negotiate_pose"}
    }
}
]])
