frameloom_add_tests(video LIBRARIES test_support frameloom::video frameloom::effects)
