frameloom_add_tests(steps LIBRARIES frameloom::steps frameloom::shader)
