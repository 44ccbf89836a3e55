find_package(OpenEXR 3 REQUIRED)
frameloom_add_tests(stills LIBRARIES frameloom::core frameloom_stills OpenEXR::OpenEXR)
