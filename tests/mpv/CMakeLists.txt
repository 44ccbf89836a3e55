frameloom_add_tests(mpv LIBRARIES frameloom::loaders test_support)
