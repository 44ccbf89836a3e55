frameloom_add_module(core)
