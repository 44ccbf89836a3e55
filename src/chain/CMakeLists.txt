frameloom_add_module(chain PUBLIC frameloom::core PRIVATE $<TARGET_NAME_IF_EXISTS:frameloom::graph>)
