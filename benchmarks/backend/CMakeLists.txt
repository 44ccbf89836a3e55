frameloom_add_program(backend_frames SOURCES backend_frames.cpp null_device.cpp LIBRARIES frameloom::vulkan)
