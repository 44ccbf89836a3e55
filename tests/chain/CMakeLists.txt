frameloom_add_tests(chain LIBRARIES frameloom::chain)
