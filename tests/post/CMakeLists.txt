frameloom_add_tests(post LIBRARIES test_support frameloom::effects)
