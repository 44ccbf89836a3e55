frameloom_add_program(backend_frames SOURCES backend_frames.cpp null_device.cpp LIBRARIES frameloom::vulkan)

if(TARGET frameloom_host)
    find_package(Vulkan REQUIRED COMPONENTS glslc)
    frameloom_add_program(recording_threads SOURCES recording_threads.cpp LIBRARIES frameloom_host)
    frameloom_add_shaders(recording_threads shaders)
endif()
