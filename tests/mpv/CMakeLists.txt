if(TARGET frameloom::post)
    frameloom_add_tests(mpv LIBRARIES frameloom::loaders test_support)
endif()
