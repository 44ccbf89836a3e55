frameloom_add_tests(mpv LIBRARIES frameloom::loaders frameloom::steps frameloom::shader test_support)
