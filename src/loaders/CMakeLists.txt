find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
frameloom_add_module(loaders PUBLIC frameloom::chain PRIVATE frameloom::effects fmt::fmt tomlplusplus::tomlplusplus)
