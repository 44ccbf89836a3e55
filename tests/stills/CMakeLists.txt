find_package(OpenEXR 3 REQUIRED)
frameloom_add_tests(stills LIBRARIES frameloom::icc frameloom_stills OpenEXR::OpenEXR)
