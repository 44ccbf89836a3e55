frameloom_add_module(chain PUBLIC frameloom::core PRIVATE frameloom::graph)
