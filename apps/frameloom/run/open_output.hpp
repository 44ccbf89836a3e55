#pragma once

#include <memory>

#include "media/sink.hpp"
#include "run/output_color.hpp"

namespace frameloom::app {

// An output that has been started, and the colour that it takes.
struct OpenOutput {
    std::unique_ptr<FrameSink> sink;
    OutputColor color;
};

}  // namespace frameloom::app
