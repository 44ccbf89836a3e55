frameloom_add_tests(loaders LIBRARIES frameloom::loaders)
