frameloom_add_tests(core LIBRARIES frameloom::core)
