find_package(lcms2 REQUIRED)
frameloom_add_tests(icc LIBRARIES frameloom::icc frameloom::effects lcms2::lcms2 test_support)
target_compile_definitions(icc_tests PRIVATE CMS_NO_REGISTER_KEYWORD)
