#pragma once

#include <string>

#include "frameloom/core/error.hpp"

namespace frameloom::app {

// An input that cannot be read past some point. A run that meets it keeps what is done as a partial file.
class DamagedInput : public Error {
public:
    explicit DamagedInput(const std::string& message) : Error(ErrorCode::io, message) {}
};

}  // namespace frameloom::app
