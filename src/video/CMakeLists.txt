find_package(Threads REQUIRED)
frameloom_add_module(video PUBLIC frameloom::post PRIVATE frameloom::effects Threads::Threads)
