frameloom_add_tests(shader LIBRARIES frameloom::shader PkgConfig::shaderc)
