if(FRAMELOOM_WINDOW)
    frameloom_add_tests(viewer LIBRARIES test_support)
    add_dependencies(viewer_tests frameloom)
endif()
