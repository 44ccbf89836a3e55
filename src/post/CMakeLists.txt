frameloom_add_module(post PUBLIC frameloom::chain frameloom::steps frameloom::vulkan PRIVATE frameloom::shader)
