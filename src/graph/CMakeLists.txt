frameloom_add_module(graph PUBLIC frameloom::core)
