frameloom_add_tests(effects_gpu LIBRARIES frameloom::effects test_support)
