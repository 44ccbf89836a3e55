find_package(Vulkan 1.3 REQUIRED)
frameloom_add_module(vulkan PUBLIC frameloom::graph Vulkan::Headers)
