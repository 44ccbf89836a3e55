find_package(Threads REQUIRED)
frameloom_add_module(steps PUBLIC frameloom::chain PRIVATE frameloom::shader Threads::Threads)
