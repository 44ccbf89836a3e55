find_package(shaderc REQUIRED)
frameloom_add_tests(shader LIBRARIES frameloom::shader shaderc::shaderc)
