frameloom_add_tests(loaders LIBRARIES frameloom::loaders test_support)
