frameloom_add_tests(effects LIBRARIES frameloom::effects)
