frameloom_add_tests(formats LIBRARIES frameloom::loaders test_support)
