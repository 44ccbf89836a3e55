#pragma once

#include <string>

namespace frameloom::app {

// NAME=VALUE, or PASS=FILE.
struct Assignment {
    std::string name;
    std::string value;
};

}  // namespace frameloom::app
