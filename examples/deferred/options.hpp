#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frameloom/post/post_stack.hpp"

namespace deferred {

struct Options {
    std::string picture_file;  // Empty for a window.
    frameloom::Extent size{1280, 720};
    std::optional<std::uint64_t> frames;
    bool show_normals = false;
    bool taa = true;
    std::optional<frameloom::Stage> post_stage;
    frameloom::vulkan::DeviceOptions device;
    frameloom::vulkan::BackendOptions backend;
};

// Exits after --help, and with status 2 after wrong usage.
[[nodiscard]] Options parse_options(int count, char** arguments);

}  // namespace deferred
