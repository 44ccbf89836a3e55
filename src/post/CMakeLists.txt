find_package(Threads REQUIRED)
frameloom_add_module(post PUBLIC frameloom::chain frameloom::vulkan PRIVATE frameloom::shader Threads::Threads)
