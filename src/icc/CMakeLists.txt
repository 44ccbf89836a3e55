find_package(lcms2 REQUIRED)
frameloom_add_module(icc PUBLIC frameloom::core PRIVATE lcms2::lcms2)
target_compile_definitions(frameloom_icc PRIVATE CMS_NO_REGISTER_KEYWORD)
