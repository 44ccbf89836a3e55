find_package(nlohmann_json REQUIRED)
frameloom_add_tests(inspect LIBRARIES frameloom::inspect nlohmann_json::nlohmann_json)
